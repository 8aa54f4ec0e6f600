import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';

/** The name of a variable that holds one. */
export const CREDENTIAL =
  /TOKEN|SECRET|PASSW|CREDENTIAL|(^|_)(API|ACCESS|PRIVATE)?_?KEY(_|$)|WEBHOOK|(^|_)DSN$|DATABASE_URL/i;
const ENV_FILE = /^\.env(?!.*\.(example|sample|template|dist)$)(\..+)?$/;
const PASSWORD_IN_URL = /:\/\/[^\s/:@]*:([^\s/@]+)@/;
/** Shorter values, such as `true` or `postgres`, occur in output for other reasons. */
const SHORTEST_SECRET = 10;

/**
 * Replaces the credentials that a command had, from its variables or a `.env` file in one of the folders, with their names.
 * Its output goes on into briefs, the journal and pull requests.
 */
export function maskCredentials(output: string, env: NodeJS.ProcessEnv, folders: string[]): string {
  if (output === '') return output;
  const variables = [env, ...folders.flatMap(readEnvFiles)].flatMap((each) => Object.entries(each));
  return variables
    .map(([name, value = '']) => ({ name, secret: secretIn(name, value) }))
    .filter(({ secret }) => secret.length >= SHORTEST_SECRET)
    .toSorted((one, other) => other.secret.length - one.secret.length)
    .reduce((text, { name, secret }) => text.replaceAll(secret, () => `[${name}]`), output);
}

function secretIn(name: string, value: string): string {
  const isSecret = CREDENTIAL.test(name) && !name.startsWith('GIT_CONFIG_') && !/^[/~]/.test(value);
  return PASSWORD_IN_URL.exec(value)?.[1] ?? (isSecret ? value : '');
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
