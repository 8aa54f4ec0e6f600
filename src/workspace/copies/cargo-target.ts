import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { startOf, statsAt } from '../folders.ts';
import { isWithin, parentsOf } from '../paths.ts';

/** Where Cargo puts its results, and where it works. The first variable of each overrules all else. */
const SETTINGS = [
  { key: 'target-dir', variables: ['CARGO_TARGET_DIR', 'CARGO_BUILD_TARGET_DIR'] },
  { key: 'build-dir', variables: ['CARGO_BUILD_BUILD_DIR'] },
] as const;
/** By this name it counts as a cache. */
const OWN_FOLDER = '.cargo_cache';
const CONFIG_BYTES = 2 ** 16;

/**
 * Gives a copy its own build folder where Cargo would build outside of it. Cargo goes by dates alone,
 * so one checkout would run the tests that another has built later. `folders` are those of the copy in which checks run.
 */
export function withOwnCargoTarget(
  env: NodeJS.ProcessEnv,
  checkout: string,
  copy: string,
  folders: string[],
): NodeJS.ProcessEnv {
  const home = env.CARGO_HOME || join(env.HOME || homedir(), '.cargo');
  const inside = new Set([copy, ...folders.map((folder) => join(copy, folder))].reverse());
  const above = new Set([checkout, copy].flatMap((path) => parentsOf(path).reverse()));
  const configs = [...[...inside, ...above].map((folder) => `${folder}/.cargo`), home].flatMap((folder) => {
    const text = startOf(folder, 'config', CONFIG_BYTES) ?? startOf(folder, 'config.toml', CONFIG_BYTES);
    return text === null ? [] : { base: resolve(folder, '..'), text };
  });
  const shared = SETTINGS.filter(({ key, variables }) => {
    const setting = new RegExp(`^[^#\\n]*\\b${key}["']?\\s*=\\s*["'](.*?)["']`, 'm');
    const nearest = [
      ...variables.map((name) => ({ base: copy, value: env[name] })),
      ...configs.map(({ base, text }) => ({ base, value: setting.exec(text)?.[1] })),
    ].find(({ value }) => value);
    return nearest?.value !== undefined && !isWithin(resolve(nearest.base, nearest.value), copy);
  });
  if (shared.length === 0) return env;
  const own = join(copy, OWN_FOLDER);
  // Such a project need not ignore `target`, and a worktree would commit it. `cargo clean` spares this rule.
  if (statsAt(copy, '') && !statsAt(own, '') && mkdirSync(own, { recursive: true }))
    writeFileSync(join(own, '.gitignore'), '*\n', { flag: 'wx' });
  return {
    ...env,
    ...Object.fromEntries(shared.map(({ variables }) => [variables[0], join(own, 'target')])),
  };
}
