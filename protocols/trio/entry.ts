import { join } from 'node:path';
import { type Outcome, type Run, repo, userInput } from 'enbanc';
import { askHuman, type BoundAnswer } from './answers.ts';
import { standingShipFaults } from './history/retirement.ts';
import { admit } from './mailbox/admission.ts';
import { furnish } from './mailbox/create.ts';
import { Mailbox } from './mailbox/folder.ts';
import { ENTERED, LAST_RUN } from './mailbox/last-run.ts';
import { parsePlan } from './mailbox/plan.ts';
import { parseRepairs, parseState, resumesIteration, statusOf } from './mailbox/state.ts';
import { parseVerdict } from './mailbox/verdict.ts';
import { MAX_REPAIRS } from './rules/routing.ts';
import { settingsSchema } from './settings.ts';
import { type Loop, setState, shownStep, stopsOnce } from './sitting.ts';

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
    if (
      (await new repo.Git(world.root).attempt(['check-ignore', '--quiet', `${settings.mailbox}/VERDICT.md`]))
        .ok
    ) {
      throw new Error(
        `git ignores ${settings.mailbox}/, and shipping commits it. Take it out of .gitignore.`,
      );
    }
    furnish(mailbox, settings.task, settings.maxIterations);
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
  return { run, settings, mailbox: new Mailbox(folder), found, plannedAt: {}, begun: [] };
}

/** Finds where the mailbox left off. One that had stopped starts no agent until the operator has spoken. */
export async function takeUp(loop: Loop): Promise<Start | Outcome> {
  const { state, verdict, repairs } = loop.found;
  const status = statusOf(state);
  const done = state.iteration ?? 0;
  const start: Start = { number: done + 1, pass: 'full', repairs: 0, verdict, answer: null };

  if (status === 'shipped' || status === 'needs_retirement') {
    return (await confirmShip(loop))
      ? 'accepted'
      : { ...start, number: Math.max(done, 1), pass: 'evaluation' };
  }
  const isResumed = resumesIteration(state);
  if (!isResumed && done >= loop.settings.maxIterations && (await stopsAtCap(loop, done))) return 'rejected';
  if (status === 'needs_human' || status === 'blocked') {
    return { ...start, answer: await askHuman(loop, 'entry', { status, verdict, iteration: done }) };
  }
  if (status === 'error') await askAfterError(loop);

  const number = isResumed ? done : done + 1;
  if (isResumed && state.phase === 'lead-done') return { ...start, number, repairs, pass: 'evaluation' };
  const isRepair = isResumed ? state.phase === 'repair-running' : repairs > 0;
  if (!isRepair || parseVerdict(verdict).ruling?.scope !== 'local') return { ...start, number };
  return { ...start, number, pass: 'repair', repairs: Math.min(Math.max(repairs, 1), MAX_REPAIRS) };
}

/** A mailbox that says SHIP is believed only where git and the checks bear it out. */
async function confirmShip(loop: Loop): Promise<boolean> {
  const { run, mailbox, settings } = loop;
  for (let round = 1; ; round++) {
    const faults = await shownStep(loop, `entry/ship-${round}`, ({ root }) =>
      standingShipFaults(new repo.Git(root), mailbox, settings),
    );
    const checks =
      faults.length === 0 && run.checks.length > 0 ? await run.check(`entry/checks-${round}`) : [];
    const red = checks.filter(({ passed, advisory }) => !passed && !advisory);
    const doubts = [...faults, ...red.map(({ command, ending }) => `${command} is red (${ending}).`)];
    if (doubts.length === 0) break;
    const { choice } = await run.ask(`entry/doubt-${round}`, {
      kind: 'retirement',
      text: `${settings.mailbox}/ claims a SHIP that does not hold: ${doubts[0]}`,
      detail: doubts.join('\n'),
      choices: [
        { id: 'evaluate', label: 'Have the work evaluated as it is now' },
        { ...CHOICES.retry, label: 'Check again' },
      ],
    });
    if (choice === 'evaluate') return false;
  }
  await shownStep(loop, 'entry/shipped', () => setState(mailbox, { status: 'shipped', phase: 'shipped' }));
  await run.announce(
    'entry/report',
    `# Nothing to do\n\n${settings.mailbox}/ has shipped, and the work is unchanged since.`,
  );
  return true;
}

async function stopsAtCap(loop: Loop, done: number): Promise<boolean> {
  const advice = `Start it again with --max-iterations above ${done}, or resume this run for one more.`;
  await loop.run.announce(
    'entry/capped/report',
    `# No iterations left\n\n${loop.settings.mailbox}/ had used all it had. ${advice}`,
  );
  return stopsOnce(loop, 'entry/capped');
}

async function askAfterError({ run, settings }: Loop): Promise<void> {
  await run.ask('entry/error', {
    kind: 'blocked',
    text: `${settings.mailbox}/ stopped on an error.`,
    detail: `The end of ${settings.mailbox}/LOG.md says why.`,
    choices: [{ id: 'go-on', label: 'Go on with the next iteration' }],
  });
}
