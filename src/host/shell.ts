import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runShell, type ShellResult } from '../../runners/shell.ts';
import type { Plan } from '../engine/plan.ts';
import { copyEnvironment } from '../workspace/copy/environment.ts';
import type { Dependencies } from '../workspace/copy/find-dependencies.ts';
import { checkoutEnvironment } from './checkout.ts';
import type { RunRecords } from './records.ts';

export interface ShellLine {
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/** Runs one of the user's shell lines, with its log among the run's records. */
export function runLine({ commands }: RunRecords, plan: Plan, line: ShellLine): Promise<ShellResult> {
  mkdirSync(commands, { recursive: true });
  const folder = join(commands, String(readdirSync(commands).length + 1).padStart(3, '0'));
  return runShell({ ...line, env: { ...line.env, CI: '1' }, timeoutMs: plan.timeouts.checkMs, folder });
}

export async function runSetup(records: RunRecords, plan: Plan, line: ShellLine): Promise<void> {
  const { passed, ending, output } = await runLine(records, plan, line);
  if (!passed) {
    throw new Error(`workspace.setup "${line.command}" failed in ${line.cwd} (${ending}).\n${output}`);
  }
}

/** What a new worktree gets beside the checkout's files. */
export function worktreeDependencies(records: RunRecords, plan: Plan, signal: AbortSignal): Dependencies {
  const { copy, setup: command } = plan.workspace;
  if (command === null) return { copy, setup: null };
  const envFor = (cwd: string): NodeJS.ProcessEnv =>
    copyEnvironment(checkoutEnvironment(plan), plan.repository.root, cwd);
  return { copy, setup: (cwd) => runSetup(records, plan, { command, cwd, env: envFor(cwd), signal }) };
}
