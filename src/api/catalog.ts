import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../base/errors.ts';
import { normalizeName } from '../base/spelling.ts';
import { suggestion } from '../base/suggestion.ts';
import { type ConfigFile, readConfigFiles, userConfigFolder } from '../config/files.ts';
import { settingsSchema } from '../config/schema.ts';
import type { FoundProtocol, ProtocolFinder } from '../config/setup.ts';
import type { Sources } from '../engine/plan.ts';
import type { RunState } from '../engine/state/state.ts';
import { builtInNamed, builtIns } from './built-in.ts';
import { evaluateProtocol, freezeProtocol } from './load.ts';
import type { Protocol } from './protocol.ts';

export const PROJECT_PROTOCOLS = '.enbanc/protocols';

/** A protocol that could be run. Listing one loads none of its code. */
export interface ListedProtocol {
  name: string;
  /** Null for a built-in. */
  file: string | null;
  /** For a user's protocol, where it is, since its own summary is in its code. */
  summary: string;
}

/** The built-ins, then the project's protocols, then the user's. Of two with one name, the first counts. */
export function listProtocols(root: string): ListedProtocol[] {
  const all = [
    ...builtIns.map(({ name, summary }) => ({ name, file: null, summary })),
    ...usersProtocols(root),
  ];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}

/** Looks a protocol up by its name. With none, it is the default. */
export function listedAs(root: string, name: string = builtIns[0].name): ListedProtocol {
  const listed = listProtocols(root);
  const found = listed.find((protocol) => protocol.name === normalizeName(name));
  if (found) return found;
  const names = listed.map((protocol) => protocol.name);
  throw new UsageError(`There is no protocol "${name}". ${suggestion(name, names)}`);
}

/** Finds protocols for a new run. It runs the code of a user's protocol, so ask only for one that the user has named. */
export function protocolFinder(root: string): ProtocolFinder {
  const found = new Map<string, FoundProtocol>();
  return {
    builtIns,
    find(asked) {
      const { name, file } = listedAs(root, asked);
      const known = found.get(name) ?? load(root, name, file);
      found.set(name, known);
      return known;
    },
  };
}

const evaluated = new WeakMap<Sources[string], Protocol>();

/** Finds a protocol of a stored run, by default its own. */
export type ProtocolLookup = (state: RunState, name?: string) => Protocol;

/** A built-in, or a user's as it was frozen into the run. */
export const protocolOf: ProtocolLookup = ({ sources, plan }, name = plan.protocol) =>
  protocolIn(sources, name);

function protocolIn(sources: Sources, name: string): Protocol {
  const source = Object.hasOwn(sources, name) ? sources[name] : undefined;
  const protocol = source ? (evaluated.get(source) ?? evaluateProtocol(source)) : builtInNamed(name);
  if (!protocol)
    throw new UsageError(`This run follows "${name}", which this version of Enbanc lacks. Upgrade Enbanc.`);
  if (source) evaluated.set(source, protocol);
  return protocol;
}

/** The code of a run's protocols as their files have it now. Throws `UsageError` if it does not load. */
export function reloadSources({ id, plan, sources }: RunState): Sources {
  if (Object.keys(sources).length === 0) {
    throw new UsageError(`${id} follows ${plan.protocol}, which is built in, so there is nothing to reload.`);
  }
  const reloaded = Object.entries(sources).map(([name, { entry }]) => [name, freezeProtocol(entry)] as const);
  for (const [, source] of reloaded) evaluateProtocol(source);
  return Object.fromEntries(reloaded);
}

/** The config files that exist, the weaker first. `chosen` takes the place of the project's own. */
export function configFiles(root: string, chosen?: string): ConfigFile[] {
  const names = listProtocols(root).map(({ name }) => name);
  return readConfigFiles(root, chosen, names);
}

/** A protocol's name is also that of its table in the config, and of a file. */
export function isUsableName(name: string): boolean {
  return /^[a-z][a-z0-9_-]{0,39}$/.test(name) && !Object.hasOwn(settingsSchema.shape, name);
}

function load(root: string, name: string, file: string | null): FoundProtocol {
  const source = file === null ? null : freezeProtocol(file);
  // A repository that could replace a built-in would have its code run by a bare `enbanc run`.
  const warnings = usersProtocols(root)
    .filter((other) => other.name === name && file === null)
    .map((other) => `${other.file} is not used, since ${name} is built in. Give the file another name.`);
  return { name, protocol: protocolIn(source ? { [name]: source } : {}, name), source, warnings };
}

function usersProtocols(root: string): ListedProtocol[] {
  const folders = [join(root, PROJECT_PROTOCOLS), join(userConfigFolder(), 'protocols')];
  return folders.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => {
      const name = normalizeName(entry.replace(/\.ts$/, ''));
      const file = entry.endsWith('.ts') ? join(folder, entry) : join(folder, entry, 'index.ts');
      return isUsableName(name) && existsSync(file) ? { name, file, summary: file } : [];
    }),
  );
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
