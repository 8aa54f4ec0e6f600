import { isTable } from '../base/spelling.ts';
import type { Sources } from './plan.ts';

/** A mistake in a protocol's code. The message says what to change. */
export class ProtocolError extends Error {
  override name = 'ProtocolError';
}

/** On a replay, the protocol came to new work before it had asked for all that the journal holds. */
export class DivergenceError extends ProtocolError {
  constructor(missed: string) {
    super(
      `The protocol has taken another path than before, and has not come to its finished step "${missed}".\n` +
        'If you have changed its steps on purpose, answer new-path. Otherwise read the clock, random numbers and files ' +
        'only inside run.step(), and give each branch of parallel work a run.scope().',
    );
  }
}

/** The stack of the protocol's call that led to an error. The error's own is often all the engine's. */
const callStacks = new WeakMap<object, Error>();

export function noteCallStack(error: unknown, call: Error): void {
  if (error instanceof Object && !callStacks.has(error)) callStacks.set(error, call);
}

/** `FILE:LINE` of the innermost place in a user's protocol that an error came through. */
export function placeInSources(error: unknown, sources: Sources): string | null {
  if (!(error instanceof Object)) return null;
  const files = Object.values(sources).flatMap((source) => Object.keys(source.files));
  const frames = [error, callStacks.get(error)].flatMap((each) =>
    String((each as Error | undefined)?.stack).split('\n'),
  );
  for (const frame of frames) {
    const [, place = '', line] = /^\s+at (.*):(\d+):\d+\)?$/.exec(frame) ?? [];
    const file = files.find((path) => place.endsWith(path));
    if (file) return `${file}:${line}`;
  }
  return null;
}

/** A copy of a value as the journal would give it back. `what` names the value, for the error. */
export function asJournalled<Value>(value: Value, what: string): Value {
  const problem = whyNotJson(value ?? null, [], []);
  if (problem === null) return JSON.parse(JSON.stringify(value ?? null));
  throw new ProtocolError(
    `${what} is not plain JSON: ${problem}.\n` +
      'A resume reads it from the journal, so use only text, numbers, booleans, null, arrays and plain objects.',
  );
}

function whyNotJson(value: unknown, path: string[], within: unknown[]): string | null {
  const subject = (): string => (path.length > 0 ? `its "${path.join('.')}"` : 'it');
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value))
    return null;
  if (typeof value === 'number' || value === undefined) return `${subject()} is ${value}`;
  if (within.includes(value)) return `${subject()} contains itself`;
  if (!Array.isArray(value) && !isTable(value))
    return `${subject()} is of the type ${value.constructor?.name}`;

  // A field that is undefined reads the same once it is left out. An item of an array would come back as null.
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined || Array.isArray(value));
  for (const [name, inner] of entries) {
    const problem = whyNotJson(inner, [...path, name], [...within, value]);
    if (problem) return problem;
  }
  return null;
}
