import type { Label, Run, StepWorld } from 'enbanc';
import { boardOf } from './board.ts';
import type { PlannedAt } from './history/slice-commits.ts';
import { requireMission } from './mailbox/admission.ts';
import type { Mailbox } from './mailbox/folder.ts';
import { appendLog } from './mailbox/log.ts';
import { parseState, type State, type StateFields, withFields } from './mailbox/state.ts';
import { survey } from './mailbox/survey.ts';
import type { Settings } from './settings.ts';

/** A run in its mailbox. */
export interface Loop {
  run: Run;
  settings: Settings;
  /** Read and written only inside steps and a turn's hooks. */
  mailbox: Mailbox;
  /** The mailbox as the run found it. */
  found: { state: State; verdict: string; repairs: number; slices: string[] };
  /** Grows as the lead plans slices. */
  plannedAt: PlannedAt;
  /** The slices that a builder has been given. */
  begun: string[];
}

/** One iteration of a loop. */
export interface Sitting extends Loop {
  iteration: Iteration;
  /** The mailbox's number for it, which counts on from earlier runs. */
  number: number;
  goal: string;
}

/** A step of an iteration, after which the scoreboard shows the mailbox as it then is. */
export function step<Result>(
  sitting: Sitting,
  name: string,
  work: (world: StepWorld) => Promise<Result> | Result,
): Promise<Result> {
  return shownStep(sitting, `${sitting.iteration.number}/${name}`, work);
}

export async function shownStep<Result>(
  { run, mailbox, settings, begun }: Loop,
  key: string,
  work: (world: StepWorld) => Promise<Result> | Result,
): Promise<Result> {
  const { result, board } = await run.step(key, async (world) => ({
    result: await work(world),
    board: boardOf({ ...survey(mailbox, begun), mode: settings.mode }),
  }));
  run.show(board);
  return result;
}

/** Reads the goal afresh, since a person may edit it between iterations, and counts the iteration in STATE.md. */
export async function sit(
  loop: Loop,
  iteration: Iteration,
  number: number,
  fields: StateFields,
): Promise<Sitting> {
  const { mailbox, settings } = loop;
  const goal = await shownStep(loop, `${iteration.number}/begun-as-${number}`, () => {
    requireMission(mailbox);
    const cap = Math.max(settings.maxIterations, number);
    setState(mailbox, { iteration: number, max_iterations: cap, status: 'running', ...fields });
    return mailbox.read('GOAL.md');
  });
  return { ...loop, iteration, number, goal };
}

/** The iterations of a run whose first has the mailbox's number `first`. */
export function iterationsFrom({ run }: Loop, first: number): AsyncIterable<Iteration> {
  const labelOf = (position: number): Label => {
    const number = first + position - 1;
    return { name: `mailbox iteration ${number}`, short: String(number) };
  };
  return run.iterations(first === 1 ? undefined : labelOf);
}

export function setState(mailbox: Mailbox, fields: StateFields): void {
  mailbox.write('STATE.md', withFields(mailbox.read('STATE.md'), fields));
}

/** A line of the driver's own in LOG.md. */
export function log({ mailbox }: Loop, text: string): void {
  appendLog(mailbox, parseState(mailbox.read('STATE.md')).iteration ?? 0, 'loop', text);
}

/** Stops a loop whose roles do not keep to the protocol. Returns false when the run has been resumed since. */
export async function stopsInError(sitting: Sitting, why: string): Promise<boolean> {
  const { run, iteration, number } = sitting;
  const report = `# The loop stopped in iteration ${number}\n\n${why}\n\nThe work so far is kept. A resume goes on with the next iteration.`;
  await run.announce(`${iteration.number}/error/report`, report);
  return stopsOnce(sitting, `${iteration.number}/error`, () => {
    log(sitting, why);
    setState(sitting.mailbox, { status: 'error', phase: 'error' });
  });
}

/**
 * The last step before a run ends with iterations left. It returns true only when it is first taken. A run that
 * comes to it again has been resumed, and must go on, or else no resume could ever get past it.
 */
export async function stopsOnce(loop: Loop, key: string, work: () => void = () => {}): Promise<boolean> {
  let isFirst = false;
  await shownStep(loop, key, () => {
    work();
    isFirst = true;
  });
  return isFirst;
}
