import { checkPreferences } from '../../../ui/preferences.ts';
import { paintOpening } from '../../../ui/terminal/opening.ts';
import { withProgress } from '../../../ui/terminal/progress.ts';
import { hasTerminal, heldTty, withTty } from '../../../ui/terminal/tty.ts';
import { UsageError } from '../../base/errors.ts';
import { configPlaceOf } from '../../config/preferences.ts';
import type { RunRequest } from '../../config/request.ts';
import type { EventBody } from '../../engine/journal/events.ts';
import type { Plan } from '../../engine/plan.ts';
import { EXIT } from '../../engine/state/status.ts';
import { createRun } from '../../host/launch/new-run.ts';
import { PlanEditor, type Planner } from '../../host/launch/plan-editor.ts';
import { planRun } from '../../host/launch/planning.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { gitNotice, planLines } from '../../reports/plan.ts';
import { discardRun } from '../../runs/catalog.ts';
import type { RunRecords } from '../../runs/records.ts';
import { capsFrom, type RunFlags } from '../flags.ts';
import { isWatched, present } from './present.ts';

export interface StartOptions {
  planner?: Planner;
  /** Not called after a dry run, a refusal or a cancelled launch screen. */
  onBegin?(records: RunRecords): void;
}

/** Takes a request through its plan and the launch screen to a run, and returns the exit code. */
export async function start(
  request: RunRequest,
  flags: RunFlags,
  { planner = (asked, examinations) => planRun(asked, undefined, examinations), onBegin }: StartOptions = {},
): Promise<number> {
  const editor = new PlanEditor(request, planner, flags.checks !== false);
  const proposal = await withProgress('Reading the project and checking the agents', () => editor.propose());
  const { plan } = proposal;
  // A theme or a key that cannot be used is refused now, while nothing has started.
  await checkPreferences(configPlaceOf(plan));
  if (flags.dryRun) {
    const git = plan.commits === null && !plan.change ? [`git: ${gitNotice(flags.worktree ?? false)}`] : [];
    const lines = [...planLines(plan), ...git];
    console.log(flags.json ? jsonLine({ v: 1, plan }) : plain(lines.join('\n')));
    return 0;
  }
  const hasOperator = isWatched(flags) || Boolean(flags.detach && !flags.json && hasTerminal());
  if (!hasOperator || flags.yes) return begin(plan, flags, onBegin);

  const { confirmLaunch } = await import('../../../ui/pages/launch/launch.tsx');
  const confirmAndBegin = async (): Promise<number> => {
    const confirmed = await confirmLaunch(proposal, editor);
    return confirmed ? begin(confirmed, flags, onBegin) : EXIT.stopped;
  };
  // A second Enter on the page before must not start a plan that nobody has seen.
  heldTty()?.dropUnread();
  // Holding the terminal from the launch screen to the cockpit avoids a flash of the shell.
  return isWatched(flags) ? withTty(confirmAndBegin) : confirmAndBegin();
}

export function requestFrom(flags: RunFlags): Omit<RunRequest, 'task' | 'cwd'> {
  return {
    protocol: flags.protocol,
    checks: flags.check ?? [],
    agents: flags.agent ?? {},
    caps: capsFrom(flags),
    flags: flags.declared,
    configFile: flags.config,
    worktree: flags.worktree,
    fullAccess: flags.allowFullAccess ?? false,
    sandbox: flags.sandbox,
  };
}

async function begin(plan: Plan, flags: RunFlags, onBegin?: (records: RunRecords) => void): Promise<number> {
  const first: EventBody[] = [];
  if (flags.step) first.push({ type: 'operator.paused' });
  if (flags.pauseOn) first.push({ type: 'operator.set-break', mode: flags.pauseOn });
  const inWorktree = flags.worktree || plan.tasks !== undefined;
  const interruption = new AbortController();
  const create = () =>
    createRun({ plan, cwd: process.cwd(), inWorktree, first, signal: interruption.signal });
  const setUp = plan.workspace.setup ? ` and running ${plan.workspace.setup}` : '';
  const records = await (inWorktree
    ? withProgress(`Making the worktree${setUp}`, create, { onInterrupt: () => interruption.abort() })
    : create());
  onBegin?.(records);
  let hasBegun = false;
  const host = (): Promise<number> =>
    present(records, flags, {
      afterSeq: 0,
      onHosted: () => {
        hasBegun = true;
      },
    });
  try {
    if (!isWatched(flags)) return await host();
    return await withTty((tty) => paintOpening(tty, plan, records.id).then(host));
  } catch (error) {
    // Another run took the checkout while the launch screen was open.
    if (error instanceof UsageError && !hasBegun) discardRun(records);
    throw error;
  }
}
