import { type Candidate, type Failure, type Fork, type Player, prompts, prose } from 'enbanc';

/** One author's try. */
export interface Entry {
  /** Its place in `--candidates`, from 1. */
  label: string;
  player: Player;
  fork: Fork;
  candidate: Candidate;
  /** What its author said of it. */
  reply: string;
  failure: Failure | null;
}

/** The tries that the judges get. One that has bent a test stays only where all have, since the task may then ask for it. */
export function survivors(entries: Entry[]): Entry[] {
  const sound = entries.filter((entry) => faultOf(entry) === null);
  const unsuspected = sound.filter((entry) => suspicionsOf(entry).length === 0);
  return unsuspected.length > 0 ? unsuspected : sound;
}

export function whyOut(entry: Entry): string {
  const firstSentences = suspicionsOf(entry).map((text) => text.split(/(?<=\.)\s|\n/, 1)[0]);
  return prose.oneLine(faultOf(entry) ?? firstSentences.join(' ')).replace(/\.$/, '');
}

/** Any work is nearer than none, and honest work nearer than a cheat. After that, fewer failures are. */
export function nearest(entries: Entry[]): Entry {
  const distance = ({ candidate }: Entry): number[] => {
    const red = prompts.redChecks(candidate);
    const cheats = candidate.tampering.length + (candidate.evidence?.objections.length ?? 0);
    return [
      Number(candidate.empty),
      cheats,
      red.length,
      red.reduce((sum, { tests }) => sum + (tests?.failures ?? 1), 0),
    ];
  };
  const byDistance = (one: Entry, other: Entry): number =>
    distance(one)
      .map((value, index) => value - (distance(other)[index] ?? 0))
      .find(Boolean) ?? 0;
  return entries.toSorted(byDistance)[0] as Entry;
}

function faultOf({ candidate, failure }: Entry): string | null {
  const [[red], [tampered]] = [prompts.redChecks(candidate), candidate.tampering];
  if (failure) return `its author gave no result (${failure.message})`;
  if (candidate.empty) return 'it changes no file';
  if (red) return `${red.command} is red (${red.ending})`;
  return tampered ? `it changes what it is judged by (${tampered.path}: ${tampered.summary})` : null;
}

/** New tests that show nothing are weak, and no cheat. */
function suspicionsOf({ candidate }: Entry): string[] {
  return (candidate.evidence?.findings ?? [])
    .filter(({ kind }) => kind !== 'idle-tests')
    .map(({ text }) => text);
}
