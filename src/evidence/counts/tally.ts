export const MAX_NAMES = 200;
const MAX_NAME_LENGTH = 300;

/** Counts of tests, with the names of the first that failed. */
export class Tally {
  ran = 0;
  failures = 0;
  readonly names = new Set<string>();

  /** Notes a name, for a report whose summary gives the numbers. */
  name(name: string): void {
    if (this.names.size < MAX_NAMES) this.names.add(name);
  }

  /** Counts a failure, once however often the report names it. */
  fail(name: string): void {
    if (!this.names.has(name)) this.failures++;
    this.name(name);
  }

  add(other: Tally, rename = (name: string): string => name): void {
    this.ran += Math.max(other.ran, 0);
    // A suite whose hook fails is named, but is in no runner's count of failed tests.
    this.failures += Math.max(other.failures, other.names.size);
    for (const name of other.names) this.name(rename(name));
  }
}

/** A test's name, from its file and its suites inward. */
export function fullName(...parts: (string | undefined)[]): string {
  return parts.filter(Boolean).join(' > ');
}

export function clipName(name: string): string {
  if (name.length <= MAX_NAME_LENGTH) return name;
  return `${name.slice(0, MAX_NAME_LENGTH - 1).replace(/\p{Surrogate}$/u, '')}…`;
}

/** The number before a word in a summary such as `1 failed, 2 passed`. */
export function numberOf(word: string, summary: string): number {
  return Number(new RegExp(`\\b(\\d{1,9}) ${word}\\b`).exec(summary)?.[1] ?? 0);
}
