import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { credentialsAmong, ENV_FILE } from '../../workspace/ignored/credentials.ts';

/**
 * Replaces the credentials that a command had, from its variables or a `.env` file in one of the folders, with their names.
 * Its output goes on into briefs, the journal and pull requests.
 */
export function maskCredentials(output: string, env: NodeJS.ProcessEnv, folders: string[]): string {
  if (output === '') return output;
  return [env, ...folders.flatMap(readEnvFiles)]
    .flatMap(credentialsAmong)
    .toSorted((one, other) => other.secret.length - one.secret.length)
    .reduce((text, { name, secret }) => text.replaceAll(secret, () => `[${name}]`), output);
}

function readEnvFiles(folder: string): NodeJS.ProcessEnv[] {
  try {
    return readdirSync(folder)
      .filter((name) => ENV_FILE.test(name))
      .map((name) => join(folder, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
      .map((path) => parseEnv(readFileSync(path, 'utf8')) as NodeJS.ProcessEnv);
  } catch {
    // What cannot be read here, the command could not read either.
    return [];
  }
}
