import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { parseInput } from '../base/parse-input.ts';
import { readToml } from '../base/toml-file.ts';
import {
  type ProtocolTable,
  protocolTableSchema,
  type RoleTables,
  type Settings,
  settingsSchema,
} from './schema.ts';

export const PROJECT_CONFIG = 'enbanc.toml';

export interface ConfigFile {
  path: string;
  settings: Settings;
  protocols: Record<string, ProtocolTable | undefined>;
}

/** The config files that exist, the weaker first. `chosen` takes the place of the project's own. */
export function readConfigFiles(root: string, chosen: string | undefined, protocols: string[]): ConfigFile[] {
  return configPaths(root, chosen).map((path) => readConfigFile(path, protocols));
}

export function configPaths(root: string, chosen: string | undefined): string[] {
  const optional = [userConfigPath(), ...(chosen ? [] : [join(root, PROJECT_CONFIG)])];
  return [...optional.filter((path) => existsSync(path)), ...(chosen ? [chosen] : [])];
}

export function userConfigPath(): string {
  return join(userConfigFolder(), 'config.toml');
}

export function userConfigFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'enbanc');
}

export function readConfigFile(path: string, protocols: string[]): ConfigFile {
  const tables = Object.fromEntries(protocols.map((name) => [name, protocolTableSchema.optional()]));
  const contents = parseInput(settingsSchema.extend(tables), readToml(path), path);
  return { path, settings: contents as Settings, protocols: contents as ConfigFile['protocols'] };
}

/** The stronger first: the project's before the user's, and a protocol's own before the general. */
export function roleTables(files: ConfigFile[], protocol: string): RoleTables[] {
  return files
    .toReversed()
    .flatMap((file) => [file.protocols[protocol]?.roles ?? {}, file.settings.roles ?? {}]);
}
