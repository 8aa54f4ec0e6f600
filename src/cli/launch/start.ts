import { join } from 'node:path';
import { loadPreferences } from '../../../ui/preferences.ts';
import { hasTerminal, withTty } from '../../../ui/terminal/tty.ts';
import { UsageError } from '../../base/errors.ts';
import { configPlaceOf } from '../../config/preferences.ts';
import type { RunRequest } from '../../config/request.ts';
import type { EventBody } from '../../engine/journal/events.ts';
import type { Plan } from '../../engine/plan.ts';
import { EXIT } from '../../engine/state/status.ts';
import { proposeChecks } from '../../evidence/test-command.ts';
import { createRun, requireNoOperation } from '../../host/launch/new-run.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { gitNotice, planLines } from '../../reports/plan.ts';
import { discardRun } from '../../runs/catalog.ts';
import type { RunRecords } from '../../runs/records.ts';
import { capsFrom, type RunFlags } from '../flags.ts';
import { isWatched, present } from './present.ts';

/** Takes a plan through the launch screen to a run, and returns the exit code. It calls one of the two listeners. */
export async function start(
  planned: Plan,
  flags: RunFlags,
  { onAbandon = () => {}, onBegin }: { onAbandon?(): void; onBegin?(records: RunRecords): void } = {},
): Promise<number> {
  // A theme or a key that cannot be used is refused now, while nothing has started.
  loadPreferences(configPlaceOf(planned));
  await requireNoOperation(planned);
  const plan = withChecks(planned, flags);
  if (flags.dryRun) {
    const git = plan.commits === null && !plan.change ? [`git: ${gitNotice(flags.worktree ?? false)}`] : [];
    const lines = [...planLines(plan), ...git];
    console.log(flags.json ? jsonLine({ v: 1, plan }) : plain(lines.join('\n')));
    onAbandon();
    return 0;
  }
  const hasOperator = isWatched(flags) || Boolean(flags.detach && !flags.json && hasTerminal());
  if (!hasOperator || flags.yes) return begin(plan, flags, onBegin);

  const { confirmLaunch } = await import('../../../ui/screens/launch.ts');
  const confirmAndBegin = async (): Promise<number> => {
    const confirmed = await confirmLaunch(plan, {
      isCheckProposed: planned.checks.length === 0,
      inWorktree: flags.worktree ?? false,
    });
    if (confirmed) return begin(confirmed, flags, onBegin);
    onAbandon();
    return EXIT.stopped;
  };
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

/** A run with no check of the user's gets the project's tests: those of the folder it starts in, or else the root's. */
export function withChecks(plan: Plan, flags: RunFlags, root = plan.repository.root): Plan {
  if (flags.checks === false) return { ...plan, checks: [] };
  if (plan.checks.length > 0) return plan;
  const { subfolder } = plan.repository;
  const here = subfolder === '' ? [] : proposeChecks(join(root, subfolder));
  return here.length > 0
    ? { ...plan, checks: here, checksFolder: subfolder }
    : { ...plan, checks: proposeChecks(root), checksFolder: '' };
}

async function begin(plan: Plan, flags: RunFlags, onBegin?: (records: RunRecords) => void): Promise<number> {
  const first: EventBody[] = [];
  if (flags.step) first.push({ type: 'operator.paused' });
  if (flags.pauseOn) first.push({ type: 'operator.set-break', mode: flags.pauseOn });
  const records = await createRun({ plan, cwd: process.cwd(), inWorktree: flags.worktree ?? false, first });
  onBegin?.(records);
  let hasBegun = false;
  try {
    return await present(records, flags, {
      afterSeq: 0,
      onHosted: () => {
        hasBegun = true;
      },
    });
  } catch (error) {
    // Another run took the checkout while the launch screen was open.
    if (error instanceof UsageError && !hasBegun) discardRun(records);
    throw error;
  }
}
