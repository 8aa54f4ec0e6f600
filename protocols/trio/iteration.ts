import type { Label, Round, Run, StepWorld } from 'enbanc';
import type { PlannedAt } from './history/slice-commits.ts';
import { requireMission } from './mailbox/admission.ts';
import type { Mailbox } from './mailbox/folder.ts';
import { appendLog } from './mailbox/log.ts';
import { parseState, type State, type StateFields, withFields } from './mailbox/state.ts';
import { survey } from './mailbox/survey.ts';
import type { Progress } from './progress.ts';
import type { Settings } from './settings.ts';

/** A run in its mailbox. */
export interface Loop {
  /** Where steps, turns and questions go: the run, a round, a builder's fork, or a branch of the open loop. */
  scope: Run;
  settings: Settings;
  /** Read and written only inside steps and a turn's hooks. */
  mailbox: Mailbox;
  /** The mailbox as the run found it. */
  found: { state: State; verdict: string; repairs: number; slices: string[] };
  /** Grows as the lead plans slices. */
  plannedAt: PlannedAt;
  /** The slices that a builder has been given. */
  begun: string[];
  progress: Progress;
}

/** The loop during one of its iterations. */
export interface Iteration extends Loop {
  round: Round;
  /** The mailbox's number for the iteration. Unlike the round's, it counts on from earlier runs. */
  number: number;
  goal: string;
}

/** The run's rounds, labelled with the mailbox's numbers from `first` on. */
export function roundsFrom({ scope }: Loop, first: number): AsyncIterable<Round> {
  return scope.rounds(undefined, first === 1 ? undefined : (position) => labelOf(first + position - 1));
}

export function labelOf(number: number): Label {
  return { name: `mailbox iteration ${number}`, short: String(number) };
}

/** Counts an iteration in STATE.md. It reads the goal afresh, since a person may edit that between iterations. */
export async function beginIteration(
  loop: Loop,
  round: Round,
  number: number,
  phase: string,
): Promise<Iteration> {
  const { mailbox, settings } = loop;
  const inRound = { ...loop, scope: round, round, number };
  const goal = await step(inRound, 'begun', () => {
    requireMission(mailbox);
    const cap = Math.max(settings.maxIterations, number);
    setState(mailbox, { iteration: number, max_iterations: cap, status: 'running', phase });
    return mailbox.read('GOAL.md');
  });
  return { ...inRound, goal };
}

/** Takes a step, and then has the scoreboard show the mailbox as the step left it. */
export async function step<Result>(
  { scope, mailbox, settings, begun, progress }: Loop,
  name: string,
  work: (world: StepWorld) => Promise<Result> | Result,
): Promise<Result> {
  const { result, ...sighting } = await scope.step(name, async (world) => ({
    result: await work(world),
    ...progress.look(mailbox, { ...survey(mailbox, begun), mode: settings.mode }),
  }));
  progress.show(sighting);
  return result;
}

export function setState(mailbox: Mailbox, fields: StateFields): void {
  mailbox.write('STATE.md', withFields(mailbox.read('STATE.md'), fields));
}

/** Adds a line of the driver's own to LOG.md. */
export function log({ mailbox }: Loop, text: string): void {
  appendLog(mailbox, parseState(mailbox.read('STATE.md')).iteration ?? 0, 'loop', text);
}

/** Stops a loop whose roles do not keep to the protocol. Returns false when the run has been resumed since. */
export async function stopsInError(iteration: Iteration, why: string): Promise<boolean> {
  const stops = await stopsOnce(iteration, 'error', () => {
    log(iteration, why);
    setState(iteration.mailbox, { status: 'error', phase: 'error' });
  });
  await iteration.scope.report(
    `# The loop stopped in iteration ${iteration.number}\n\n${why}\n\nThe work so far is kept. A resume goes on with the next iteration.`,
  );
  return stops;
}

/**
 * A step after which the run ends although it has iterations left. It returns true when it is taken, and false when
 * it is replayed. Otherwise every resume would end at the same place.
 */
export async function stopsOnce(loop: Loop, name: string, work: () => void = () => {}): Promise<boolean> {
  let isFirst = false;
  await step(loop, name, () => {
    work();
    isFirst = true;
  });
  return isFirst;
}
