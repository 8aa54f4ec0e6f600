import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';

const FLAGS_LINE = /^GOFLAGS=(.*)$/gm;

/**
 * Has `go test` name its tests, which it does only when verbose. The flag goes into a copy of the user's Go settings,
 * in `folder`: a new `GOFLAGS` variable would override both `go env -w` and a Makefile's `GOFLAGS ?=`.
 */
export function withVerboseGo(env: NodeJS.ProcessEnv, folder: string): NodeJS.ProcessEnv {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // The variable hides the file. A Makefile may hand it to `go build` as arguments, where `-test.v` is an error.
  if (env.GOFLAGS) return { ...env, GOFLAGS: `-v ${env.GOFLAGS}` };
  // Some programs use this variable for a word of their own, such as `test`.
  if (env.GOENV && env.GOENV !== 'off' && !isAbsolute(env.GOENV)) return env;
  const settings = readSettings(env);
  const flags = [...settings.matchAll(FLAGS_LINE)].at(-1)?.[1] ?? '';
  const file = join(folder, 'env');
  // Unlike `-v`, this leaves `go build` and `go run` as quiet as they were.
  writeFileSync(file, `${settings.replace(FLAGS_LINE, '')}\nGOFLAGS=-test.v ${flags}\n`, { mode: 0o600 });
  return { ...env, GOENV: file };
}

function readSettings({ GOENV, HOME = '', XDG_CONFIG_HOME }: NodeJS.ProcessEnv): string {
  if (GOENV === 'off') return '';
  const configFolder =
    process.platform === 'darwin'
      ? join(HOME, 'Library', 'Application Support')
      : XDG_CONFIG_HOME || join(HOME, '.config');
  try {
    return readFileSync(GOENV || join(configFolder, 'go', 'env'), 'utf8');
  } catch {
    return '';
  }
}
