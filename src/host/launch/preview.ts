import { join } from 'node:path';
import { protocolNamed, protocols } from '../../api/built-in.ts';
import { type ConfigFile, PROJECT_CONFIG, readConfigFiles } from '../../config/files.ts';
import { makePlan, mergeSettings } from '../../config/plan.ts';
import type { RunRequest } from '../../config/request.ts';
import type { Plan } from '../../engine/plan.ts';
import { installedAgents } from '../roster.ts';
import { castReadyAgents, type ExaminedPlan } from './readiness.ts';

/** Takes the seats that nothing could fill, so that the rest of the config can still be shown and mended. */
export const NO_AGENT = '(none)';

/** The plan of a run with no flags. Unlike `planRun`, it does not ask whether that run could start. */
export function previewPlan(
  repository: Plan['repository'],
  files: ConfigFile[],
  protocol?: string,
  installed: string[] = installedAgents(folderOf(repository)),
): Plan {
  const cwd = folderOf(repository);
  return makePlan({
    request: bareRequest(cwd),
    files,
    protocol: protocolNamed(protocol ?? mergeSettings(files).protocol),
    repository,
    installed: installed.length > 0 ? installed : [NO_AGENT],
  });
}

/** As `previewPlan`, but an agent that cannot work here gets no seat by default, as in a run. */
export function previewReadyPlan(
  repository: Plan['repository'],
  files: ConfigFile[],
  protocol?: string,
): Promise<ExaminedPlan> {
  return castReadyAgents(folderOf(repository), (installed) =>
    previewPlan(repository, files, protocol, installed),
  );
}

function folderOf({ root, subfolder }: Plan['repository']): string {
  return join(root, subfolder);
}

export function bareRequest(cwd: string): RunRequest {
  return { task: 'Any task', cwd, checks: [], agents: {}, caps: {}, fullAccess: false };
}

/** The config files that exist, the weaker first. `chosen` takes the place of the project's own. */
export function configFiles(root: string, chosen?: string): ConfigFile[] {
  const names = protocols.map(({ name }) => name);
  return readConfigFiles(root, chosen, names);
}

export function projectConfigPath(root: string): string {
  return join(root, PROJECT_CONFIG);
}
