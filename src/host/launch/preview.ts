import { homedir } from 'node:os';
import { join } from 'node:path';
import { listedAs, protocolFinder } from '../../api/catalog.ts';
import { type ConfigFile, PROJECT_CONFIG } from '../../config/files.ts';
import { makePlan, mergeSettings } from '../../config/plan.ts';
import type { RunRequest } from '../../config/request.ts';
import { prepareProtocol } from '../../config/setup.ts';
import type { Plan } from '../../engine/plan.ts';
import { installedAgents } from '../roster.ts';
import { castReadyAgents, type ExaminedPlan } from './readiness.ts';

/** Takes the seats that nothing could fill, so that the rest of the config can still be shown and mended. */
export const NO_AGENT = '(none)';

/** Makes the plan of a run with no flags, from the config files as they are or as they would be after an edit. */
export type Preview = (files: ConfigFile[]) => Plan;

/**
 * Unlike `planRun`, a preview does not ask whether the run could start. It loads a user's protocol only if that is
 * `named`: where the config chooses one, it shows the default.
 */
export async function openPreview(
  repository: Plan['repository'],
  files: ConfigFile[],
  named?: string,
  installed: string[] = installedAgents(folderOf(repository)),
  request = bareRequest(folderOf(repository)),
): Promise<Preview> {
  const chosen = listedAs(repository.root, named ?? mergeSettings(files).protocol);
  const isPassedOver = chosen.file !== null && named === undefined;
  const input = {
    request,
    files,
    finder: protocolFinder(repository.root),
    repository,
    installed: installed.length > 0 ? installed : [NO_AGENT],
    home: homedir(),
  };
  const prepared = await prepareProtocol(isPassedOver ? undefined : chosen.name, input);
  if (isPassedOver) {
    prepared.warnings.push(
      `The config chooses ${chosen.name}, whose code is loaded only when you name it, so these are the roles of ${prepared.name}. ` +
        `See \`enbanc models --protocol ${chosen.name}\`.`,
    );
  }
  return (edited) => makePlan(prepared, { ...input, files: edited });
}

/** As a preview, but an agent that cannot work here gets no seat by default, as in a run. */
export function previewReadyPlan(
  repository: Plan['repository'],
  files: ConfigFile[],
  protocol?: string,
): Promise<ExaminedPlan> {
  return castReadyAgents(folderOf(repository), async (installed) =>
    (await openPreview(repository, files, protocol, installed))(files),
  );
}

function folderOf({ root, subfolder }: Plan['repository']): string {
  return join(root, subfolder);
}

export function bareRequest(cwd: string): RunRequest {
  return { task: 'Any task', cwd, checks: [], agents: {}, caps: {}, fullAccess: false };
}

export function projectConfigPath(root: string): string {
  return join(root, PROJECT_CONFIG);
}
