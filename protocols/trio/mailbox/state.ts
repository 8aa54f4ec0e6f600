import { prose } from 'enbanc';
import { type Problem, quoted } from './problem.ts';

export const DEFAULT_MAX_ITERATIONS = 10;
const FIELD = /^(\s*(?:-\s+)?)(\w+)(\s*:)(.*)$/;
const REQUIRED = ['schema', 'iteration', 'max_iterations', 'status', 'mission'];
const STEERING = [...REQUIRED, 'phase', 'evaluator_attempt', 'evaluated_sha', 'human_answer'];

export const BLANK_STATE = `schema: 1
iteration: 0
max_iterations: ${DEFAULT_MAX_ITERATIONS}
status: ready
mission:

## Approaches tried and rejected

## Key decisions and rationale
`;

export type Status =
  'ready' | 'running' | 'shipped' | 'blocked' | 'needs_human' | 'needs_retirement' | 'error';

/** The keys that the driver writes. Null removes one. */
export interface StateFields {
  schema?: 1;
  iteration?: number;
  max_iterations?: number;
  status?: Status;
  mission?: string;
  phase?: string;
  verdict?: string;
  eval?: string;
  evaluator_attempt?: string;
  evaluated_sha?: string;
  human_answer?: string | null;
}

export interface State {
  schema: 'v1' | 'legacy';
  iteration: number | null;
  maxIterations: number | null;
  /** The word as written. */
  status: string | null;
  mission: string | null;
  phase: string | null;
  attempt: string | null;
  pin: string | null;
  /** Interfaces and paths that have landed, and may be built on. */
  frozen: string[];
  /** Values that cannot be read. */
  problems: Problem[];
  missing: string[];
}

export function parseState(text: string): State {
  const all = fieldsIn(text);
  const fields = new Map(all.map((field) => [field.key, field]));
  const word = (key: string): string | null => fields.get(key)?.value.split(/\s/)[0] || null;
  const problems: Problem[] = [];
  const count = (key: string): number | null => {
    const field = fields.get(key);
    const digits = field && /\d+/.exec(field.value)?.[0];
    if (digits && digits.length < 10) return Number(digits);
    if (field) {
      const message = `${key} is ${quoted(field.value)}. Change it to a whole number.`;
      problems.push({ file: 'STATE.md', line: field.index + 1, message });
    }
    return null;
  };
  return {
    schema: word('schema') === '1' ? 'v1' : 'legacy',
    iteration: count('iteration'),
    maxIterations: count('max_iterations'),
    status: word('status'),
    mission: fields.get('mission')?.value || null,
    phase: word('phase')?.toLowerCase() ?? null,
    attempt: word('evaluator_attempt'),
    pin: word('evaluated_sha'),
    frozen: all.filter(({ key }) => key === 'frozen').map(({ value }) => value.split(/\s/)[0] ?? ''),
    problems,
    missing: REQUIRED.filter((key) => !fields.has(key)),
  };
}

/** Replaces the last line of each key, adds new keys below the others, and keeps every other line. */
export function withFields(text: string, fields: StateFields): string {
  let lines = text.trim() === '' ? [] : text.replace(/\n$/, '').split('\n');
  for (const [key, value] of Object.entries(fields)) {
    const present = fieldsIn(lines.join('\n'));
    const own = present.filter((field) => field.key === key);
    const written = prose.oneLine(String(value));
    const last = own.at(-1);
    if (value === null) {
      lines = lines.filter((_, index) => !own.some((field) => field.index === index));
    } else if (last) {
      lines[last.index] = `${last.label} ${written}`.trimEnd();
    } else {
      const anchor = present.find(({ key: other }) => REQUIRED.includes(other))?.index ?? 0;
      const end = lines.findIndex((line, index) => index >= anchor && !FIELD.test(line));
      lines.splice(end < 0 ? lines.length : end, 0, `${key}: ${written}`.trimEnd());
    }
  }
  return `${lines.join('\n')}\n`;
}

/** Undoes what a role wrote to the keys that steer the loop, and keeps the rest of its changes. */
export function withDriverFieldsOf(before: string, after: string): string {
  const steering = (text: string): Record<string, string> =>
    Object.fromEntries(
      fieldsIn(text).flatMap(({ key, value }) => (STEERING.includes(key) ? [[key, value]] : [])),
    );
  const [was, is] = [steering(before), steering(after)];
  const changed = STEERING.filter((key) => was[key] !== is[key]);
  return changed.length === 0
    ? after
    : withFields(after, Object.fromEntries(changed.map((key) => [key, was[key] ?? null])));
}

function fieldsIn(text: string): { key: string; label: string; value: string; index: number }[] {
  return text.split('\n').flatMap((line, index) => {
    const [, indent, key, colon, value = ''] = FIELD.exec(line) ?? [];
    return key
      ? { key: key.toLowerCase(), label: `${indent}${key}${colon}`, value: value.trim(), index }
      : [];
  });
}

/** `.repairs`. Anything but a whole number counts as none. */
export function parseRepairs(text: string): number {
  return /^\d{1,9}$/.test(text.trim()) ? Number(text) : 0;
}

/** The status in the driver's own spelling, where other tools write `SHIP` or `needs-human`. */
export function statusOf({ status }: State): string {
  const word = status?.toLowerCase().replaceAll('-', '_') ?? 'ready';
  return word === 'ship' ? 'shipped' : word;
}

/** Whether the mailbox's last iteration was cut short, and so goes on under the same number. */
export function resumesIteration(state: State): boolean {
  const isCutShort = ['lead-running', 'repair-running', 'lead-done'].includes(state.phase ?? '');
  const isAnswered = ['blocked', 'needs_human', 'error'].includes(statusOf(state));
  const claimsShip = ['shipped', 'needs_retirement'].includes(statusOf(state));
  return Boolean(state.iteration) && (claimsShip || (isCutShort && !isAnswered));
}
