import { accessSync, constants, lstatSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { findProgram } from '../../../runners/agents/index.ts';
import { errorCode, errorMessage } from '../../base/errors.ts';
import { recordsHome } from '../../runs/records.ts';
import { type Observation, ok, problem } from './observation.ts';
import { askVersion } from './version.ts';

const OLDEST_NODE = '20.19';

export function examineNode(version: string = process.versions.node): Observation {
  const isRecent = version.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;
  if (isRecent) return ok('node', version);
  return problem('machine', 'node', `${version} is too old. Install Node ${OLDEST_NODE} or later.`);
}

export async function examineGit(cwd: string): Promise<Observation> {
  const program = findProgram('git', process.env, cwd);
  if (!program) return problem('machine', 'git', 'not on the PATH. Install git.');
  const answer = await askVersion(program);
  if (answer.kind === 'answered') return ok('git', answer.version);
  const cause = answer.kind === 'failed' ? answer.cause : `no answer in ${answer.seconds}s`;
  return problem('machine', 'git', `${program} does not work (${cause}). Install git again.`);
}

/** A folder that is not there yet is fine if it can be made. */
export function examineRecords(): Observation {
  const home = recordsHome();
  try {
    const nearest = nearestExisting(home);
    if (!statSync(nearest).isDirectory()) throw new Error(`${nearest} is not a folder`);
    accessSync(nearest, constants.W_OK | constants.X_OK);
    return ok('records', nearest === home ? home : `${home} (the first run makes it)`);
  } catch (error) {
    const cause = errorCode(error) ?? errorMessage(error);
    return problem(
      'machine',
      'records',
      `${home} cannot be written (${cause}). Mend it, or set ENBANC_HOME.`,
    );
  }
}

function nearestExisting(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false }) ? path : nearestExisting(dirname(path));
}
