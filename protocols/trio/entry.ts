import { join } from 'node:path';
import { type Gate, type Run, repo, userInput } from 'enbanc';
import { askHuman, type BoundAnswer } from './answers.ts';
import { standingShipFaults } from './history/retirement.ts';
import { type Loop, labelOf, setState, step, stopsOnce } from './iteration.ts';
import { obstacleAt, setAside } from './judgement.ts';
import { admit } from './mailbox/admission.ts';
import { createMissingFiles } from './mailbox/create.ts';
import { Mailbox } from './mailbox/folder.ts';
import { ENTERED, LAST_RUN } from './mailbox/last-run.ts';
import { parsePlan } from './mailbox/plan.ts';
import { parseRepairs, parseState, resumesIteration, statusOf } from './mailbox/state.ts';
import { parseVerdict } from './mailbox/verdict.ts';
import { askAboutOtherRepositories } from './other-repositories.ts';
import { Progress } from './progress.ts';
import { MAX_REPAIRS } from './rules/routing.ts';
import { settingsSchema } from './settings.ts';

/** Where an iteration begins, and what it takes over from the one before. */
export interface Start {
  number: number;
  pass: 'full' | 'repair' | 'evaluation';
  repairs: number;
  /** The last verdict, or nothing. */
  verdict: string;
  answer: BoundAnswer | null;
}

/** Makes the mailbox, or adds what it lacks. */
export async function enter(run: Run): Promise<Loop> {
  const settings = settingsSchema.parse(run.settings);
  const { folder, ...found } = await run.step('entered', async (world) => {
    const mailbox = new Mailbox(join(world.root, settings.mailbox));
    // The launch screen may have stood open for a while.
    admit(mailbox, settings.task, settings.mode === 'open-loop');
    const verdictPath = `${settings.mailbox}/VERDICT.md`;
    if ((await new repo.Git(world.root).attempt(['check-ignore', '--quiet', verdictPath])).ok) {
      throw new Error(
        `git ignores ${settings.mailbox}/, and shipping commits it. Take it out of .gitignore.`,
      );
    }
    createMissingFiles(mailbox, settings.task, settings.maxIterations);
    mailbox.write(LAST_RUN, userInput.lastRunFile({ run: run.id, base: run.base }));
    world.keep(ENTERED, true);
    return {
      folder: mailbox.folder,
      state: parseState(mailbox.read('STATE.md')),
      verdict: mailbox.read('VERDICT.md'),
      repairs: parseRepairs(mailbox.read('.repairs')),
      slices: (parsePlan(mailbox.read('PLAN.md')).slices ?? []).map(({ id }) => id),
    };
  });
  // An amendment gets as many iterations as the goal had.
  if (run.amendment !== null) settings.maxIterations += found.state.iteration ?? 0;
  const progress = new Progress(run);
  return { scope: run, settings, mailbox: new Mailbox(folder), found, plannedAt: {}, begun: [], progress };
}

/**
 * Finds where the mailbox left off. Returns a passed gate if it has shipped, and null if it has no iteration left.
 * A mailbox that had stopped starts no agent until the operator has answered.
 */
export async function findStart(loop: Loop): Promise<Start | Gate | null> {
  const { state, verdict, repairs } = loop.found;
  const status = statusOf(state);
  const done = state.iteration ?? 0;
  const start: Start = { number: done + 1, pass: 'full', repairs: 0, verdict, answer: null };

  if (status === 'shipped' || status === 'needs_retirement') {
    if (loop.scope.amendment !== null) return start;
    const number = Math.max(done, 1);
    if (!(await confirmShip(loop))) return { ...start, number, pass: 'evaluation' };
    const gated = await gateShippedWork(loop, number);
    return typeof gated === 'string' ? { ...start, verdict: gated } : gated;
  }
  const isResumed = resumesIteration(state);
  if (!isResumed && done >= loop.settings.maxIterations && (await stopsAtCap(loop, done))) return null;
  if (status === 'needs_human' || status === 'blocked') {
    return { ...start, answer: await askHuman(loop, { status, verdict, iteration: done }) };
  }
  if (status === 'error') await askAfterError(loop);

  const number = isResumed ? done : done + 1;
  if (isResumed && state.phase === 'lead-done') return { ...start, number, repairs, pass: 'evaluation' };
  const isRepair = isResumed ? state.phase === 'repair-running' : repairs > 0;
  if (!isRepair || parseVerdict(verdict).ruling?.scope !== 'local') return { ...start, number };
  return { ...start, number, pass: 'repair', repairs: Math.min(Math.max(repairs, 1), MAX_REPAIRS) };
}

/** Whether git and the checks bear out the SHIP in the mailbox. False if the operator has the work evaluated instead. */
async function confirmShip(loop: Loop): Promise<boolean> {
  const { scope, mailbox, settings } = loop;
  for (;;) {
    const faults = await step(loop, 'ship', ({ root }) =>
      standingShipFaults(new repo.Git(root), mailbox, settings),
    );
    const checks = faults.length === 0 && scope.checks.length > 0 ? await scope.check() : [];
    const red = checks.filter(({ passed, advisory }) => !passed && !advisory);
    const doubts = [...faults, ...red.map(({ command, ending }) => `${command} is red (${ending}).`)];
    if (doubts.length === 0) return true;
    const { choice } = await scope.ask(
      `${settings.mailbox}/ claims a SHIP that does not hold: ${doubts[0]}`,
      { evaluate: 'Have the work evaluated as it is now', retry: 'Check again' },
      { kind: 'retirement', detail: doubts.join('\n') },
    );
    if (choice === 'evaluate') return false;
  }
}

/** Takes work that has shipped through this run's gate, with no turn. Returns the gate, or if it fails, the new verdict. */
async function gateShippedWork(loop: Loop, number: number): Promise<Gate | string> {
  const { mailbox, settings } = loop;
  const round = await loop.scope.round(labelOf(number));
  round.showPipeline(['checks', 'gate']);
  const inRound = { ...loop, scope: round };
  const explanation = `${settings.mailbox}/ has shipped, and the work is unchanged since`;
  const candidate = await round.candidate({ mayBeEmpty: true });
  // A candidate is taken again when its files change at a waiting gate, and then so is this step.
  const [fault] = await step(inRound, 'ship', ({ root }) =>
    standingShipFaults(new repo.Git(root), mailbox, settings),
  );
  const gate = await round.gate(candidate, { passed: !fault, explanation: fault ?? explanation });
  if (!gate.passed) return (await setAside(inRound, obstacleAt(gate, candidate))).text;
  const refusal = await askAboutOtherRepositories(inRound, candidate);
  if (refusal) return (await setAside(inRound, { reason: refusal })).text;

  await step(inRound, 'shipped', () => setState(mailbox, { status: 'shipped', phase: 'shipped' }));
  if (!fault) await round.report(`# Nothing to do\n\n${explanation}.`);
  return gate;
}

async function stopsAtCap(loop: Loop, done: number): Promise<boolean> {
  const advice = `Start it again with --max-iterations above ${done}, or resume this run for one more.`;
  await loop.scope.report(`# No iterations left\n\n${loop.settings.mailbox}/ had used all it had. ${advice}`);
  return stopsOnce(loop, 'capped');
}

async function askAfterError({ scope, settings }: Loop): Promise<void> {
  await scope.ask(
    `${settings.mailbox}/ stopped on an error.`,
    { 'go-on': 'Go on with the next iteration' },
    { kind: 'blocked', detail: `The end of ${settings.mailbox}/LOG.md says why.` },
  );
}
