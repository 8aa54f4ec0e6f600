import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';
import { homeOf, xdgFolder } from '../../../runners/agents/settings-files.ts';
import { withoutGitLocation } from '../../workspace/copies/environment.ts';

export interface GitFiles {
  /** The git folder that all worktrees of the repository share. */
  common: string;
  /** That of this checkout alone. */
  own: string;
  /** Every hook folder and config file that git reads here, the user's global ones included. */
  settings: string[];
  /** What a signed commit writes to. */
  keyring: string[];
}

/** Asks git where it keeps the files of a checkout. */
export function findGitFiles(checkout: string): GitFiles {
  const env = withoutGitLocation(process.env);
  const git = (...args: string[]): string =>
    execaSync('git', args, { cwd: checkout, env, extendEnv: false, stdin: 'ignore', reject: false }).stdout ??
    '';
  // A role may have broken the repository, which the next snapshot reports.
  const places =
    git('rev-parse', '--git-common-dir', '--git-dir', '--git-path', 'hooks') || '.git\n.git\n.git/hooks';
  const [common = '', own = '', hooks = ''] = places.split('\n').map((path) => resolve(checkout, path));
  const records = git('config', '--list', '--show-origin', '--null').split('\0');
  const origins = records.flatMap((record) => /^file:(.*)$/s.exec(record)?.[1] ?? []);
  const signs = records.some((record) => /^commit\.gpgsign(\n(true|yes|on|1))?$/i.test(record));
  return {
    common,
    own,
    settings: [
      ...[hooks, join(common, 'hooks'), ...submoduleHooks(join(common, 'modules'))],
      ...[join(common, 'config'), join(own, 'config.worktree')],
      ...[join(homeOf(env), '.gitconfig'), join(xdgFolder(env, 'CONFIG'), 'git')],
      ...new Set(origins.map((path) => resolve(checkout, path))),
    ],
    keyring: signs ? [env.GNUPGHOME || join(homeOf(env), '.gnupg')] : [],
  };
}

/** A submodule's config is not among them, since every `git submodule update` writes it. */
function submoduleHooks(folder: string): string[] {
  if (!existsSync(folder)) return [];
  if (existsSync(join(folder, 'HEAD')))
    return [join(folder, 'hooks'), ...submoduleHooks(join(folder, 'modules'))];
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? submoduleHooks(join(folder, entry.name)) : [],
  );
}
