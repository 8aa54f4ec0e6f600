import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { homeOf, xdgFolder } from '../../../runners/agents/settings-files.ts';
import type { Environment } from '../../../runners/contract.ts';
import type { RunRecords } from '../../runs/records.ts';

const IN_HOME = [
  ...['.gitconfig', '.profile', '.bashrc', '.bash_profile', '.bash_login', '.bash_logout', '.bash_aliases'],
  ...['.zshenv', '.zprofile', '.zshrc', '.zlogin', '.ssh/config', '.ssh/rc', '.ssh/authorized_keys'],
];
const IN_CONFIG = ['git/config', 'fish/config.fish'];
const FOLDERS_IN_CONFIG = ['fish/conf.d', 'autostart', 'systemd/user', 'environment.d'];
const ORIGIN = 'origin';

/** The files in the home whose commands run as the user later, outside any sandbox. They may not exist. */
export function startupFiles(env: Environment): string[] {
  return [
    ...IN_HOME.map((name) => join(homeOf(env), name)),
    ...IN_CONFIG.map((name) => join(xdgFolder(env, 'CONFIG'), name)),
  ];
}

export function startupFolders(env: Environment): string[] {
  return FOLDERS_IN_CONFIG.map((name) => join(xdgFolder(env, 'CONFIG'), name));
}

/** Moves those of the paths that exist to the run's records. They are kept, since the user may have made one meanwhile. */
export function setAside(paths: string[], records: RunRecords): void {
  for (const path of paths.filter((each) => existsSync(each))) {
    try {
      mkdirSync(records.setAside, { recursive: true, mode: 0o700 });
      const folder = mkdtempSync(join(records.setAside, `${Date.now()}-`));
      cpSync(path, join(folder, basename(path)), { recursive: true, verbatimSymlinks: true });
      rmSync(path, { recursive: true });
      writeFileSync(join(folder, ORIGIN), path);
    } catch {
      // Records that cannot be written are reported by the next step.
    }
  }
}

/** One for each path, however often it was made. */
export function setAsideWarnings({ setAside: folder }: RunRecords): string[] {
  const notes = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name, ORIGIN)) : [];
  const paths = notes.filter((note) => existsSync(note)).map((note) => readFileSync(note, 'utf8'));
  return [...new Set(paths)].map(
    (path) =>
      `${path} appeared while a check or a role ran. It could run commands as you, so it was moved to ${folder}.`,
  );
}
