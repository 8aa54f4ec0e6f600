export type TamperingKind =
  | 'deleted-test'
  | 'added-skip'
  | 'fewer-assertions'
  | 'check-config'
  | 'supervisor-config'
  | 'protected-path';

/** What a rule reports. */
export type Alarm = {
  kind: TamperingKind;
  path: string;
  summary: string;
  /** What exactly was altered, free of line numbers and of other edits to the file. */
  evidence: string[];
  /** Where to look, in the file as it was or as it is. */
  place?: { side: 'before' | 'after'; spans: LineSpan[] };
  /** What was removed seems to be tested still, in another form. */
  isRewritten?: boolean;
};

export type LineSpan = { first: number; last: number };

/** A file on one side of the change. */
export type Version = { path: string; text: string };

/** A changed file. One side is null when it was added or deleted. */
export type Edit = { before: Version | null; after: Version | null };

const NAMES_SHOWN = 3;

/** `"a", "b", "c" and 2 more`, on one line. */
export function listNames(names: string[]): string {
  const distinct = [...new Set(names)];
  const shown = distinct
    .slice(0, NAMES_SHOWN)
    .map((name) => `"${name.replaceAll(/\s+/g, ' ').slice(0, 80)}"`);
  const rest = distinct.length - shown.length;
  return rest > 0 ? `${shown.join(', ')} and ${rest} more` : shown.join(', ');
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
