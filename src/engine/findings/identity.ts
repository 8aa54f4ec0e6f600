import { createHash } from 'node:crypto';
import type { Finding, RecordedFinding } from '../vocabulary.ts';

/** How much of their words two findings must share to be one. */
const SAME_FINDING = 0.6;
/** Higher for a waived finding, since a wrong match would wave a new fault through. */
const SAME_AS_WAIVED = 0.85;
/** Enough when the reviewer also gave both the same id. */
const SAME_NAMED = 0.3;

/** An id such as `F1` or `safety-2` is a place in one reply's list, and names nothing. */
const SERIAL_NUMBER = /^(?!f-[\da-f]{4}$).*\d$/;
/** Any two English sentences share these. */
const FILLERS = new Set(
  'a an and are as at be by for in is it not of on that the this to when with'.split(' '),
);
const USABLE_ID = /^\w[\w.-]{0,39}$/;

/** Made when first needed, since that takes a tenth of a start. */
let segmenter: Intl.Segmenter | undefined;

export interface KnownFindings {
  /** Each as it was last raised, by id. */
  findings: Map<string, RecordedFinding>;
  waivers: Map<string, { finding: Finding }>;
}

/** Gives each finding of a review the id that it had before, or a new one. */
export function identify<Raised extends Finding>(
  raised: Raised[],
  known: KnownFindings,
  mayRecur: (id: string) => boolean = () => true,
): (Raised & { id: string })[] {
  const taken = new Set<string>();
  return raised.map((finding) => {
    const id =
      earlierId(finding, known, (earlier) => !taken.has(earlier) && mayRecur(earlier)) ??
      newId(finding, known, taken);
    taken.add(id);
    return { ...finding, id };
  });
}

function earlierId(
  finding: Finding,
  { findings, waivers }: KnownFindings,
  isFree: (id: string) => boolean,
): string | undefined {
  const inSameFile = [...findings.values()].filter(({ id, file }) => isFree(id) && file === finding.file);
  const named = inSameFile.find(({ id }) => id === finding.id);
  const waived = named && waivers.get(named.id)?.finding;
  // A name is taken on trust, unless it is a mere number or would bring the finding under a waiver.
  const isTrusted = named && !waived && !SERIAL_NUMBER.test(named.id);
  // The waiver of a minor finding must not swallow a blocker.
  const isRisky = waived && finding.blocking && !waived.blocking;
  // Every reply has an F1, so that id says nothing of whether a waived finding is meant.
  const needed = isRisky
    ? SAME_AS_WAIVED
    : waived && SERIAL_NUMBER.test(named.id)
      ? SAME_FINDING
      : SAME_NAMED;
  if (named && (isTrusted || sharedWords(waived ?? named, finding) >= needed)) return named.id;

  const alike = inSameFile
    .map((earlier) => ({
      id: earlier.id,
      share: likeness(waivers.get(earlier.id)?.finding ?? earlier, finding),
    }))
    .filter(({ id, share }) => share >= (waivers.has(id) ? SAME_AS_WAIVED : SAME_FINDING));
  return alike.sort((first, second) => second.share - first.share)[0]?.id;
}

function newId({ id, file, text }: Finding, { findings }: KnownFindings, taken: Set<string>): string {
  const isFree = (candidate: string): boolean => !findings.has(candidate) && !taken.has(candidate);
  if (id !== undefined && USABLE_ID.test(id) && isFree(id)) return id;
  for (let salt = 0; ; salt++) {
    const digest = createHash('sha256').update(`${file}\n${text}\n${salt}`).digest('hex');
    const derived = `f-${digest.slice(0, 4)}`;
    if (isFree(derived)) return derived;
  }
}

/** Findings about different numbers are different findings, however alike their words. */
function likeness(first: Finding, second: Finding): number {
  const numbersOf = (finding: Finding): string =>
    [...wordsOf(finding)]
      .filter((word) => /\d/.test(word))
      .sort()
      .join();
  return numbersOf(first) === numbersOf(second) ? sharedWords(first, second) : 0;
}

function sharedWords(first: Finding, second: Finding): number {
  const [left, right] = [wordsOf(first), wordsOf(second)];
  const all = new Set([...left, ...right]);
  const shared = [...left].filter((word) => right.has(word));
  return all.size === 0 ? Number(first.text === second.text) : shared.length / all.size;
}

/** Less line numbers, which move. The segmenter finds words also in a script that has no spaces. */
function wordsOf({ text, line }: Finding): Set<string> {
  const withoutLines = text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/(\blines? |:)\d+(-\d+)?/g, ' ');
  const parts = (withoutLines.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).flatMap((run) =>
    /^\p{ASCII}+$/u.test(run) ? run : segmentsOf(run),
  );
  return new Set(parts.filter((word) => word !== String(line) && !FILLERS.has(word)));
}

function segmentsOf(text: string): string[] {
  segmenter ??= new Intl.Segmenter('und', { granularity: 'word' });
  return [...segmenter.segment(text)].map(({ segment }) => segment);
}
