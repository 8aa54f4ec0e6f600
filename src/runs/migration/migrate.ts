import { type EventBody, JOURNAL_VERSION } from '../../engine/journal/events.ts';
import { StepKeys } from '../../engine/scope/step-keys.ts';
import type { RunState } from '../../engine/state/state.ts';
import type { Renaming } from './renaming.ts';
import { notedAtHumanGate, triad } from './triad.ts';
import { trident } from './trident.ts';
import { triforge } from './triforge.ts';
import { trio } from './trio.ts';

/** Tribunal named no step itself, so all of its keys stand. */
const RENAMINGS: Record<string, Renaming | undefined> = { triad, trident, triforge, trio };

/** The parts of a turn, and the questions of a step. They follow the key that they are under. */
const OF_A_TURN = /^(.*)(\/(?:before|strays|stray-write|undone|abandoned))$/;
const OF_A_STEP = /^(own\/.*?)(\/asks\/.*)$/;

/**
 * What brings a stored run up to the present format. In version 1, protocols made up the keys of their own steps. The
 * stored lines stay as they are, and one more event says what each step is called now.
 */
export function migrationOf(state: RunState): EventBody[] {
  if (state.version === JOURNAL_VERSION) return [];
  const noted = state.plan.protocol === 'triad' ? notedAtHumanGate(state) : [];
  return [{ type: 'journal.migrated', ...renameAll(state) }, ...noted];
}

function renameAll(state: RunState): {
  keys: Record<string, string>;
  results: Record<string, unknown>;
} {
  const rename = RENAMINGS[state.plan.protocol]?.(state) ?? (() => undefined);
  const numbering = new StepKeys();
  const renamed = new Map<string, string>();
  const results: Record<string, unknown> = {};
  const turnKeys = new Set(state.turns.map(({ key }) => key));
  let place = { iteration: 0, outermost: 'run' };

  const newKeyOf = (key: string): string => {
    const known = renamed.get(key);
    if (known !== undefined) return known;
    const [parent, rest] = split(key, turnKeys, state);
    if (rest !== '') return remember(key, newKeyOf(parent) + rest);

    const change = rename({ ...place, key, result: state.steps.get(key)?.result, newKeyOf });
    if (change === null) return remember(key, `dropped/${key}`);
    // A protocol told two turns of one role and job apart by a name after a colon.
    const name =
      typeof change === 'object' ? change.name : (change ?? key.replace(/^(\d.*?):(?!rulings$).*/, '$1'));
    const numbered = numbering.take(name);
    if (typeof change === 'object') results[numbered] = change.result;
    return remember(key, numbered);
  };
  const remember = (key: string, newKey: string): string => {
    renamed.set(key, newKey);
    return newKey;
  };

  for (const [key, { result }] of state.steps) {
    const position = /^iteration\/(\d+)$/.exec(key)?.[1];
    if (position) place = { iteration: Number(result), outermost: `run@${position}` };
    newKeyOf(key);
  }
  // These wait for an answer or for another try.
  for (const key of [...state.questions.map((question) => question.key), ...state.setbacks.keys()])
    newKeyOf(key);
  return {
    keys: Object.fromEntries([...renamed].filter(([key, newKey]) => key !== newKey)),
    results,
  };
}

function split(
  key: string,
  turnKeys: Set<string>,
  { submissions }: RunState,
): [parent: string, rest: string] {
  const [, turn = '', part = ''] = OF_A_TURN.exec(key) ?? [];
  if (part && (turnKeys.has(turn) || (part === '/before' && /^\d/.test(key)))) return [turn, part];
  const [, step = '', question = ''] = OF_A_STEP.exec(key) ?? [];
  if (question) return [step, question];
  const reviewed = turnKeys.has(key) && [...submissions.keys()].find((each) => key.startsWith(`${each}/`));
  return reviewed ? [reviewed, key.slice(reviewed.length)] : [key, ''];
}
