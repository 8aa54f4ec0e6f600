import type { Command } from '../../engine/controls/command.ts';
import { EXIT } from '../../engine/state/status.ts';
import { sendCommand } from '../../host/send-command.ts';
import { jsonLine, plain } from '../../reports/plain.ts';
import { lastTaskCommit } from '../../reports/tasks.ts';
import { readRun } from '../../runs/catalog.ts';
import { runToChange, type TargetFlags } from './target.ts';

type Flags = TargetFlags & { json?: boolean };

export function commit(run: string | undefined, flags: Flags & { message?: string }): Promise<number> {
  return land(run, flags, { name: 'commit', message: flags.message });
}

export function pullRequest(run: string | undefined, flags: Flags & { draft?: boolean }): Promise<number> {
  return land(run, flags, { name: 'pull-request', isDraft: flags.draft ?? false });
}

/** Exits with 1 where a hook has refused the commit, or a check fails on it. */
async function land(run: string | undefined, flags: Flags, command: Command): Promise<number> {
  const records = runToChange(run, flags);
  const { message } = await sendCommand(records, command);
  const state = readRun(records);
  const { committed, pushed, plan } = state;
  const facts = { commit: committed?.commit ?? lastTaskCommit(state), pull_request: pushed?.url ?? null };
  console.log(flags.json ? jsonLine({ v: 1, id: records.id, message, ...facts }) : plain(message));
  // A task is committed only where the checks are green.
  return plan.tasks || committed?.checks.every(({ passed }) => passed) ? EXIT.accepted : EXIT.rejected;
}
