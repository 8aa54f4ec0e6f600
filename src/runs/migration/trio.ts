import { StepKeys } from '../../engine/scope/step-keys.ts';
import type { Renaming } from './renaming.ts';

/** A step's name now, by the end of its old key. The first match counts, and with none the last word of the key stays. */
const NAMES: [RegExp, string][] = [
  [/\/begun-as-\d+$/, 'begun'],
  [/\/begun$/, 'building'],
  [/\/(routed|not-local)$/, 'repairs'],
  [/\/custody$/, 'guarded'],
  [/\/strays$/, 'ask:stray-write'],
  [/\/read$/, 'plan'],
  [/\/built-before(-\d+)?$/, 'commit-counts'],
  [/\/commit-gate-again$/, 'commit-gate'],
  [/\/retirement-\d+(\/again)?$/, 'retirement'],
  [/\/retirement-\d+\/commits$/, 'retirement-commits'],
  [/\/(asked|doubt-\d+)$/, 'ask:retirement'],
  [/\/worktree$/, 'opened'],
  [/\/floor$/, 'queue'],
  [/\/(lead|grade)-\d+$/, 'found'],
  [/\/submitted$/, 'candidate'],
  [/\/ship-\d+$/, 'ship'],
  [/\/checks-\d+$/, 'check'],
  [/^own\/entry\/error$/, 'ask:blocked'],
  [/^protocol\//, 'report'],
];

/** These name a slice of a wave, whose steps are now in a fork. */
const TURN_IN_WAVE = /^\d+\/builder-([^/]+)\/build:/;
const STEP_IN_WAVE =
  /^own\/\d+\/(?:wave\/([^/]+)\/(?:seat|worktree|closed|unseat)$|builder-(?:(.+)-build-\2|(.+))\.apart\/)/;
/** The open loop numbered each start of its two loops. Each loop now has a scope in the round in which it started. */
const IN_OPEN_LOOP = /^own\/(?:\d+\/)?round-(\d+)\/(lead|grade)-\d+/;

export const trio: Renaming = ({ steps }) => {
  const scopes = new StepKeys();
  const starts = new Map<string, Record<string, string>>();
  /** Whether the latest verdict says BLOCKED, which decides the kind of the question that follows it. */
  let isBlocked = false;

  return ({ key, result, iteration }) => {
    isBlocked = saysBlocked(key, result) ?? isBlocked;
    const builder = TURN_IN_WAVE.exec(key)?.[1];
    if (builder) return `${iteration}/slice-${builder}/builder-${builder}/build`;
    if (/^\d+\/builder\/build:/.test(key)) return `${iteration}/builder/build`;
    if (!/^(own|protocol)\//.test(key)) return undefined;
    // A mailbox that has shipped now goes through a gate before these two steps.
    if (steps.has('own/entry/shipped') && /^(own\/entry\/shipped|protocol\/entry\/report)$/.test(key))
      return null;

    const name = /\/human-\d+$/.test(key)
      ? `ask:${isBlocked ? 'blocked' : 'human-check'}`
      : (NAMES.find(([pattern]) => pattern.test(key))?.[1] ?? key.slice(key.lastIndexOf('/') + 1));

    const slice = STEP_IN_WAVE.exec(key)?.slice(1).find(Boolean);
    if (slice) {
      // The seat is now added after its worktree is open, so without a worktree it is added again.
      if (name === 'seat' && !steps.has(key.replace(/seat$/, 'worktree'))) return null;
      return `own/${iteration}/slice-${slice}/${name.endsWith('seat') ? `${name}:builder-${slice}` : name}`;
    }

    const [, start, loop] = IN_OPEN_LOOP.exec(key) ?? [];
    if (start && loop) {
      const paths = starts.get(start) ?? {
        lead: scopes.takePath(`${iteration}/lead`),
        grade: scopes.takePath(`${iteration}/evaluator`),
      };
      starts.set(start, paths);
      return `own/${paths[loop]}/${name}`;
    }
    return `own/${iteration === 0 ? 'run' : iteration}/${name}`;
  };
};

/** Undefined for a step that holds no verdict. */
function saysBlocked(key: string, result: unknown): boolean | undefined {
  const held = (result ?? {}) as {
    state?: { status?: string };
    ruling?: { word: string };
    result?: { text?: string };
  };
  if (key === 'own/entered') return held.state?.status?.toLowerCase() === 'blocked';
  if (key.endsWith('/standing')) return /^[\s#]*VERDICT\s*:\s*BLOCKED/i.test(held.result?.text ?? '');
  return held.ruling && held.ruling.word === 'BLOCKED';
}
