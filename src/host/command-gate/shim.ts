import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { shellWord } from '../../base/shell-word.ts';

/** The same for every run, so that an external client can keep it on its PATH. */
export function shimFolder(home: string): string {
  return join(home, 'bin');
}

export function withShimOnPath(env: NodeJS.ProcessEnv, home: string): NodeJS.ProcessEnv {
  return { ...env, PATH: [shimFolder(home), env.PATH ?? '/usr/bin:/bin'].join(delimiter) };
}

/** Writes `triad`, which stands for `enbanc triad`. */
export function installShim(home: string): void {
  const path = join(shimFolder(home), 'triad');
  const enbanc = [process.execPath, process.argv[1] as string].map(shellWord).join(' ');
  const script = `#!/bin/sh\nENBANC_HOME=${shellWord(home)} exec ${enbanc} triad "$@"\n`;
  mkdirSync(shimFolder(home), { recursive: true });
  // Another run's agent may be starting it just now.
  writeFileSync(`${path}.${process.pid}`, script, { mode: 0o755 });
  renameSync(`${path}.${process.pid}`, path);
}
