import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { homeOf, xdgFolder } from '../../../runners/agents/settings-files.ts';
import { realPath } from '../../../runners/sandbox/mounts.ts';
import { withoutGitLocation } from '../../workspace/copies/environment.ts';

export interface GitFiles {
  /** The git folder that all worktrees of the repository share. */
  common: string;
  /** That of this checkout alone. */
  own: string;
  /** The hook folders, whether or not they exist. */
  hooks: string[];
  /** Every config file that git reads here, the user's global ones included. */
  settings: string[];
  /** What a signed commit writes to. */
  keyring: string[];
}

interface Answers extends Pick<GitFiles, 'common' | 'own'> {
  hooks: string;
  /** The config files that hold a setting. */
  origins: string[];
  signs: boolean;
  /** The files on which the answers depend. Null when they cannot all be named. */
  sources: string[] | null;
}

let last: { answers: Answers; version: string | null } | null = null;

/** Where git keeps the files of a checkout. */
export function findGitFiles(checkout: string): GitFiles {
  const env = withoutGitLocation(process.env);
  const { common, own, hooks, origins, signs } = currentAnswers(checkout, env);
  return {
    common,
    own,
    hooks: [hooks, join(common, 'hooks'), ...submoduleHooks(join(common, 'modules'))],
    settings: [
      ...[join(common, 'config'), join(own, 'config.worktree')],
      ...[join(homeOf(env), '.gitconfig'), join(xdgFolder(env, 'CONFIG'), 'git')],
      ...origins,
    ],
    keyring: signs ? [env.GNUPGHOME || join(homeOf(env), '.gnupg')] : [],
  };
}

/** Asking git holds up the host, so it is asked again only when something that it reads has changed. */
function currentAnswers(checkout: string, env: NodeJS.ProcessEnv): Answers {
  const versionOfAll = (sources: string[] | null | undefined): string | null =>
    sources ? JSON.stringify([checkout, env, sources.map(versionOf)]) : null;
  // The version is taken before git is asked, so that a change in between shows the next time.
  const version = versionOfAll(last ? last.answers.sources : usualSources(checkout, env));
  if (!last || version === null || version !== last.version)
    last = { answers: askGit(checkout, env), version };
  return last.answers;
}

function askGit(checkout: string, env: NodeJS.ProcessEnv): Answers {
  const git = (...args: string[]): string =>
    spawnSync('git', args, {
      cwd: checkout,
      env,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
    }).stdout?.replace(/\n$/, '') ?? '';
  const places = git('rev-parse', '--git-common-dir', '--git-dir', '--git-path', 'hooks');
  // A role may have broken the repository, which the next snapshot reports.
  const [common = '', own = '', hooks = ''] = (places || '.git\n.git\n.git/hooks')
    .split('\n')
    .map((path) => resolve(checkout, path));
  const records = git('config', '--list', '--show-origin', '--null').split('\0');
  const files = records.flatMap((record) => /^file:(.*)$/s.exec(record)?.[1] ?? []);
  const origins = [...new Set(files.map((path) => resolve(checkout, path)))];
  const signs = records.some((record) => /^commit\.gpgsign(\n(true|yes|on|1))?$/i.test(record));
  // An included file may not exist yet, or may count only on some branch.
  const hasIncludes = records.some((record) => /^include(if)?\./i.test(record));
  const sources = [...new Set([...usualSources(checkout, env, own, common), ...origins])];
  return { common, own, hooks, origins, signs, sources: places && !hasIncludes ? sources : null };
}

/** The files that decide git's answers, wherever it is installed in the usual way. */
function usualSources(
  checkout: string,
  env: NodeJS.ProcessEnv,
  own = join(checkout, '.git'),
  common = own,
): string[] {
  return [
    ...[join(checkout, '.git'), join(own, 'commondir'), join(own, 'config.worktree'), join(common, 'config')],
    ...[join(homeOf(env), '.gitconfig'), join(xdgFolder(env, 'CONFIG'), 'git/config')],
    ...[env.GIT_CONFIG_GLOBAL ?? [], env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig'].flat(),
  ].map((path) => resolve(checkout, path));
}

/** Where a path leads, and its text if it is a file that can be read. */
function versionOf(path: string): (string | null)[] {
  try {
    return [path, realPath(path), readFileSync(path, 'latin1')];
  } catch {
    return [path, realPath(path)];
  }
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
