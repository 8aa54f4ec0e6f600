import { onTestFinished, vi } from 'vitest';
import { commitsOf } from '../../src/engine/scope/commits.ts';
import { Execution } from '../../src/engine/scope/execution.ts';
import { createRun } from '../../src/host/launch/new-run.ts';
import { planRun } from '../../src/host/launch/planning.ts';
import { openLog } from '../../src/host/open-log.ts';
import { openWorkspace } from '../../src/host/workspace/run-workspace.ts';
import { makeFolder } from '../support/repository.ts';

/** The workspace of a real run in this process, with its base taken and no protocol playing. */
export async function openRun(repository, { inWorktree = false, settings = {}, home = makeFolder() } = {}) {
  vi.stubEnv('ENBANC_HOME', home);
  vi.stubEnv('GIT_CONFIG_GLOBAL', '/dev/null');
  vi.stubEnv('GIT_CONFIG_NOSYSTEM', '1');
  const cwd = repository.dir;
  const agents = { agents: { none: { command: ['true'] } }, roles: { default: { agent: 'none' } } };
  const request = {
    task: 'Do the task',
    cwd,
    checks: [],
    agents: {},
    caps: {},
    fullAccess: false,
    worktree: inWorktree,
  };
  const plan = await planRun(request, [
    { path: 'test', settings: { ...agents, ...settings }, protocols: {} },
  ]);
  const records = await createRun({ plan, cwd, inWorktree, first: [] });
  const log = openLog(records);
  onTestFinished(() => log.close());
  const workspace = openWorkspace(records, log);
  log.record({ type: 'base.taken', base: await workspace.takeBase(null) });
  const execution = new Execution(log, { workspace }, () => {});
  const commits = () => {
    Object.assign(log.state.plan, { commits: 'It commits.', commitsOnlyPasses: false });
    return commitsOf(execution, null, 'step', null);
  };
  return { log, state: log.state, workspace, commits };
}
