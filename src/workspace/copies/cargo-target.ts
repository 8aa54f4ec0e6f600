import { homedir } from 'node:os';
import { join } from 'node:path';
import { startOf } from '../folders.ts';

const VARIABLE = /^CARGO_(BUILD_)?TARGET_DIR$/;
const SETTING = /^\s*(build\.)?target-dir\s*=/m;
const CONFIG_BYTES = 2 ** 16;

/**
 * Gives a copy its own `target` where the user's projects share one. Cargo goes by dates alone there,
 * so one checkout would run the tests that another has built later.
 */
export function withOwnCargoTarget(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const isShared = ([name, value]: [string, string | undefined]): boolean =>
    VARIABLE.test(name) && /^(\/|\.\.)/.test(value ?? '');
  const variables = Object.fromEntries(Object.entries(inherited).filter((entry) => !isShared(entry)));
  const home = inherited.CARGO_HOME || join(inherited.HOME || homedir(), '.cargo');
  const isInConfig = ['config.toml', 'config'].some((name) =>
    SETTING.test(startOf(home, name, CONFIG_BYTES) ?? ''),
  );
  return isInConfig ? { CARGO_TARGET_DIR: 'target', ...variables } : variables;
}
