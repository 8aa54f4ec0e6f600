import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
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
    ...protocolFiles(root)
      .filter(isUsable)
      .map(({ name, file }) => ({ name, file, summary: file })),
  ];
  return all.filter(({ name }, index) => all.findIndex((other) => other.name === name) === index);
}

/** Those that need nothing but a task. The others have a command or a flag of their own. */
export function protocolsForATask(root: string): ListedProtocol[] {
  return listProtocols(root).filter(({ name }) => {
    const { reviews, chosenBy, forwardsFlags } = builtInNamed(name) ?? {};
    return !(reviews || chosenBy || forwardsFlags);
  });
}

/** The files that lie among the user's protocols and that no run would load, each with the reason. */
export function unusedProtocols(root: string): { name: string; warning: string }[] {
  const listed = listProtocols(root);
  return protocolFiles(root).flatMap(({ name, file }) => {
    if (listed.some((protocol) => protocol.file === file)) return [];
    const used = listed.find((protocol) => protocol.name === name);
    // A repository that could replace a built-in would have its code run by a bare `enbanc run`.
    const winner = used?.file ? `${used.file} has its name` : `${name} is built in`;
    const warning = used
      ? `${file} is not used, since ${winner}. Give the file another name.`
      : `${file} is not used. ${whyNotAName(name) ?? 'Its name must end in ".ts".'}`;
    return { name, warning };
  });
}

/** Looks a protocol up by its name. With none, it is the default. */
export function listedAs(root: string, name: string = builtIns[0].name): ListedProtocol {
  const listed = listProtocols(root);
  const found = listed.find((protocol) => protocol.name === normalizeName(name));
  if (found) return found;
  const unused = unusedProtocols(root).find((protocol) => protocol.name === normalizeName(name));
  if (unused) throw new UsageError(unused.warning);
  const names = listed.map((protocol) => protocol.name);
  const advice = name.includes('/')
    ? `A protocol goes by the name of its file in ${PROJECT_PROTOCOLS}, not by a path.`
    : suggestion(name.replace(/\.ts$/, ''), names);
  throw new UsageError(`There is no protocol "${name}". ${advice}`);
}

/** Finds protocols for a new run. It runs the code of a user's protocol, so ask only for one that the user has named. */
export function protocolFinder(root: string): ProtocolFinder {
  const found = new Map<string, FoundProtocol>();
  return {
    builtIns,
    find(asked) {
      const { name, file } = listedAs(root, asked);
      const warnings = unusedProtocols(root).flatMap((unused) =>
        unused.name === name ? unused.warning : [],
      );
      const known = found.get(name) ?? { ...load(name, file), warnings };
      found.set(name, known);
      return known;
    },
  };
}

/** Loads the protocol in a file that lies anywhere, under the name that it would have in `.enbanc/protocols`. */
export function protocolAt(path: string): FoundProtocol {
  const file = resolve(path);
  const name = normalizeName(basename(file) === 'index.ts' ? basename(dirname(file)) : basename(file, '.ts'));
  return { ...load(name, file), warnings: [] };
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
  for (const [name, source] of reloaded) {
    const change = changeToThePlan(protocolIn(sources, name), evaluateProtocol(source));
    if (change) {
      throw new UsageError(
        `${source.entry} ${change}, and ${id} keeps the roles and options that it began with. Take that edit back, or start a new run.`,
      );
    }
  }
  return Object.fromEntries(reloaded);
}

/** A reload does not plan the run again, so the new code would find such a role or option missing. */
function changeToThePlan(before: Protocol, after: Protocol): string | null {
  const role = Object.entries(after.roles ?? {}).find(
    ([name, spec]) => !isDeepStrictEqual(spec, before.roles?.[name]),
  );
  if (role) return `has added or changed the role "${role[0]}"`;
  const option = Object.keys(after.options?.shape ?? {}).find((key) => !before.options?.shape[key]);
  return option ? `has added the option "${option}"` : null;
}

/** The config files that exist, the weaker first. `chosen` takes the place of the project's own. */
export function configFiles(root: string, chosen?: string): ConfigFile[] {
  const names = listProtocols(root).flatMap(({ name }) => (builtInNamed(name)?.configuredAs ? [] : name));
  return readConfigFiles(root, chosen, names);
}

/** Null for a name that a protocol may have. It is also the name of a file, and of a table in the config. */
export function whyNotAName(name: string): string | null {
  if (Object.hasOwn(settingsSchema.shape, name) || name in Object.prototype) {
    return `"${name}" is a reserved word of the config. Choose another name, such as my-protocol.`;
  }
  if (/^[a-z][a-z0-9_-]{0,39}$/.test(name)) return null;
  return `"${name}" cannot name a protocol. Use up to 40 lower-case letters, digits, "-" and "_", with a letter first.`;
}

function load(name: string, file: string | null): Omit<FoundProtocol, 'warnings'> {
  const source = file === null ? null : freezeProtocol(file);
  return { name, protocol: protocolIn(source ? { [name]: source } : {}, name), source };
}

interface ProtocolFile {
  name: string;
  file: string;
}

/** All that looks like a protocol, the project's first. A second dot marks something else, such as `pair.test.ts`. */
function protocolFiles(root: string): ProtocolFile[] {
  const folders = [join(root, PROJECT_PROTOCOLS), join(userConfigFolder(), 'protocols')];
  return folders.flatMap((folder) =>
    entriesOf(folder).flatMap((entry) => {
      const [, name, extension] = /^([^._][^.]*)(\.[cm]?[jt]s)?$/.exec(entry) ?? [];
      const file = extension ? join(folder, entry) : join(folder, entry, 'index.ts');
      return name && existsSync(file) ? { name: normalizeName(name), file } : [];
    }),
  );
}

function isUsable({ name, file }: ProtocolFile): boolean {
  return extname(file) === '.ts' && whyNotAName(name) === null;
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
