import { isDeepStrictEqual } from 'node:util';
import { show } from 'enbanc/demo';
import type { Paginate, Subject } from './subject.ts';

type Call = Parameters<Paginate>;

export interface Probe {
  dimension: 'correctness' | 'safety';
  call: Call;
  /** A value, or the name of the error that it must throw. */
  expected: unknown;
}

export interface Fault {
  dimension: Probe['dimension'];
  text: string;
}

const ITEMS = [1, 2, 3];

export const USUAL_PROBES: Probe[] = [
  { dimension: 'correctness', call: [ITEMS, 1, 2], expected: [1, 2] },
  { dimension: 'correctness', call: [ITEMS, 2, 2], expected: [3] },
  { dimension: 'correctness', call: [ITEMS, 9, 2], expected: [] },
  { dimension: 'safety', call: [ITEMS, -1, 1], expected: 'RangeError' },
  { dimension: 'safety', call: [ITEMS, 1, 0], expected: 'RangeError' },
];

/** What the Discriminator does not think of, and the Arbiter does once there is code to run. */
export const FRESH_PROBES: Probe[] = [{ dimension: 'safety', call: ['abc', 1, 2], expected: 'TypeError' }];

export async function runProbes({ paginate }: Subject, probes: Probe[]): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const { dimension, call, expected } of probes) {
    const outcome = outcomeOf(paginate, call);
    const holds = isDeepStrictEqual(outcome, expected);
    const gives = `paginate(${JSON.stringify(call).slice(1, -1)}) gives ${JSON.stringify(outcome)}`;
    const text = holds ? gives : `${gives}, not ${JSON.stringify(expected)}`;
    await show(holds ? 'good' : 'bad', text);
    if (!holds) faults.push({ dimension, text });
  }
  return faults;
}

function outcomeOf(paginate: Paginate, call: Call): unknown {
  try {
    return paginate(...call);
  } catch (error) {
    return error instanceof Error ? error.name : error;
  }
}
