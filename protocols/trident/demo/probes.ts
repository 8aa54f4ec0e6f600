import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { show } from 'enbanc/demo';

export const SOURCE_FILE = 'src/lists.js';
export const TEST_FILE = 'test/lists.test.js';

type Paginate = (items: unknown, page: number, size: number) => unknown;

/** What is probed: the sample's code, or that code with a design's sketch added. */
interface Subject {
  source: string;
  paginate: Paginate;
}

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

/** Code that does not load fails every probe with the reason why. */
export async function loadSubject(sketch = ''): Promise<Subject> {
  const source = readFileSync(SOURCE_FILE, 'utf8');
  const code = sketch ? withPaginate(source, sketch) : source;
  const { paginate } = await import(`data:text/javascript,${encodeURIComponent(code)}`).catch(
    (error: unknown) => ({
      paginate() {
        throw error;
      },
    }),
  );
  return { source, paginate };
}

/** Puts the function at the end of the file, in place of any that is there. */
export function withPaginate(source: string, code: string): string {
  return `${source.replace(/\n\/\*\*[^\n]*\nexport function paginate.*?\n\}\n/s, '')}\n${code}\n`;
}

/** The code in the design that a brief shows. */
export function sketchIn(brief: string): string {
  return /^```js\n(.*?)\n```$/ms.exec(brief)?.[1] ?? '';
}

/** Where `paginate` is, or else the helper that it should use. */
export function lineOfInterest({ source }: Subject): number {
  const lines = source.split('\n');
  const index = lines.findLastIndex((line) => /function (paginate|requireCount)/.test(line));
  return Math.max(index, 0) + 1;
}

function outcomeOf(paginate: Paginate, call: Call): unknown {
  try {
    return paginate(...call);
  } catch (error) {
    return error instanceof Error ? error.name : error;
  }
}
