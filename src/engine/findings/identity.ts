import { createHash } from 'node:crypto';
import type { Finding, RecordedFinding } from '../vocabulary.ts';

/** How much of their words two findings must share to be one. */
const SAME_FINDING = 0.6;
/** Higher for a waived finding, since a wrong match would wave a new fault through. */
const SAME_AS_WAIVED = 0.85;
/** Enough when the reviewer also gave both the same serial number. */
const SAME_NUMBERED = 0.3;

/** An id such as `2` or `F1` is a place in one reply's list, and names nothing. */
const SERIAL_NUMBER = /^[a-z]{0,8}[-_]?\d{1,3}$/i;
const USABLE_ID = /^\w[\w.-]{0,39}$/;

export interface KnownFindings {
  /** Each as it was last raised, by id. */
  findings: Map<string, RecordedFinding>;
  waivers: Map<string, unknown>;
}

/** Gives each finding of a review the id that it had before, or a new one. */
export function identify<Raised extends Finding>(
  raised: Raised[],
  known: KnownFindings,
): (Raised & { id: string })[] {
  const taken = new Set<string>();
  return raised.map((finding) => {
    const id = earlierId(finding, known, taken) ?? newId(finding, known, taken);
    taken.add(id);
    return { ...finding, id };
  });
}

function earlierId(
  finding: Finding,
  { findings, waivers }: KnownFindings,
  taken: Set<string>,
): string | undefined {
  const inSameFile = [...findings.values()].filter(({ id, file }) => !taken.has(id) && file === finding.file);
  const named = inSameFile.find(({ id }) => id === finding.id);
  if (named && (!SERIAL_NUMBER.test(named.id) || likeness(named, finding) >= SAME_NUMBERED)) return named.id;

  const alike = inSameFile
    .map((earlier) => ({ id: earlier.id, share: likeness(earlier, finding) }))
    .filter(({ id, share }) => share >= (waivers.has(id) ? SAME_AS_WAIVED : SAME_FINDING));
  return alike.sort((first, second) => second.share - first.share)[0]?.id;
}

function newId({ id, file, text }: Finding, { findings }: KnownFindings, taken: Set<string>): string {
  const isFree = (candidate: string): boolean => !findings.has(candidate) && !taken.has(candidate);
  if (id !== undefined && USABLE_ID.test(id) && isFree(id)) return id;
  for (let salt = 0; ; salt++) {
    const digest = createHash('sha256').update(`${file}\n${text}\n${salt}`).digest('hex');
    const derived = `f-${digest.slice(0, 4)}`;
    if (isFree(derived) && !SERIAL_NUMBER.test(derived)) return derived;
  }
}

/** The share of words in common. Findings about different numbers differ, but lines move. */
function likeness(first: Finding, second: Finding): number {
  const [left, right] = [wordsOf(first), wordsOf(second)];
  const all = new Set([...left, ...right]);
  const unshared = [...all].filter((word) => !left.has(word) || !right.has(word));
  if (unshared.some((word) => /\d/.test(word))) return 0;
  return all.size === 0 ? Number(first.text === second.text) : 1 - unshared.length / all.size;
}

function wordsOf({ text }: Finding): Set<string> {
  const withoutLines = text.toLowerCase().replaceAll(/(\blines? |:)\d+(-\d+)?/g, ' ');
  return new Set(withoutLines.match(/[\p{L}\p{N}]+/gu));
}
