import { parseArgs } from 'node:util';
import type { Command } from 'commander';
import { builtInNamed, builtIns } from '../../api/built-in.ts';
import { protocolFinder } from '../../api/catalog.ts';
import { flagsOf } from '../../api/flags.ts';
import type { Protocol } from '../../api/protocol.ts';
import { UsageError } from '../../base/errors.ts';
import { parseInput } from '../../base/parse-input.ts';
import { normalizeName } from '../../base/spelling.ts';
import type { FoundProtocol } from '../../config/setup.ts';
import { findRepository } from '../../workspace/git/repository.ts';
import { addCommandGateVerbs } from '../commands/command-gate/verbs.ts';
import { type RunFlags, withRunFlags } from '../flags.ts';
import { addDeclaredFlags } from './declared-flags.ts';

type Named = Pick<FoundProtocol, 'name' | 'protocol'>;

const BUILT_IN = builtIns.map((protocol): Named => ({ name: protocol.name, protocol }));

/** Adds the flags and verbs that protocols declare. A user's protocol is loaded only where the arguments ask for it. */
export async function extendCommandLine(program: Command, args: string[]): Promise<void> {
  const [first, second, third] = args;
  const commandNamed = (parent: Command, name: string): Command =>
    parent.commands.find((command) => command.name() === name) as Command;

  for (const named of BUILT_IN) addVerbs(program, named);
  if (first === 'protocol' && second === 'verb' && !third?.startsWith('-')) {
    if (!third) throw new UsageError('Name a protocol, as in: enbanc protocol verb my-protocol --help');
    const named = await find(third);
    if (!named.protocol.verbs) {
      throw new UsageError(`${named.name} declares no verbs. To run it: enbanc run --protocol ${named.name}`);
    }
    addVerbs(commandNamed(commandNamed(program, 'protocol'), 'verb'), named);
  }
  addRunFlags(commandNamed(program, 'demo'), BUILT_IN);
  const usual = {
    run: BUILT_IN.filter(({ protocol }) => !protocol.forwardsFlags),
    review: BUILT_IN.filter(({ protocol }) => protocol.reviews),
    queue: BUILT_IN.filter(({ protocol }, index) => protocol.forwardsFlags || index === 0),
  };
  for (const [name, builtIn] of Object.entries(usual)) {
    const command = commandNamed(program, name);
    const own = first === name ? await usersProtocolIn(command, args.slice(1)) : null;
    addRunFlags(command, own ? [own, ...builtIn] : builtIn, own ?? undefined);
  }
}

/** The user's protocol whose flags a `run` may have: the one that it names, or with a flag that is not Enbanc's, the config's. */
async function usersProtocolIn(run: Command, args: string[]): Promise<Named | null> {
  const options = { protocol: { type: 'string' }, config: { type: 'string' } } as const;
  const { protocol, config, ...others } = parseArgs({ args, options, strict: false }).values;
  if (typeof protocol === 'string') return builtInNamed(normalizeName(protocol)) ? null : find(protocol);

  // A built-in's flag counts as unknown, since the chosen protocol may have another of that name.
  const known = run.options.flatMap(({ long, short }) => [long, `-${short}`]);
  if ('help' in others || 'h' in others) return null;
  if (Object.keys(others).every((name) => known.includes(`--${name}`))) return null;
  const { configuredProtocol } = await import('../../host/launch/planning.ts');
  const name = await configuredProtocol(process.cwd(), typeof config === 'string' ? config : undefined).catch(
    () => null,
  );
  return name === null || builtInNamed(name) ? null : find(name);
}

async function find(name: string): Promise<Named> {
  const repository = await findRepository(process.cwd()).catch(() => null);
  return protocolFinder(repository?.root ?? process.cwd()).find(name);
}

/** Every protocol's flags are taken, so that planning can say whose one is. With `shown`, the help has only that one's. */
function addRunFlags(command: Command, protocols: Named[], shown?: Named): void {
  const readers = protocols.map(({ name, protocol }) => {
    const before = command.options.length;
    const read = addDeclaredFlags(command.optionsGroup(`For ${name}:`), flagsOf(protocol.options));
    if (shown && shown.name !== name) for (const option of command.options.slice(before)) option.hideHelp();
    return read;
  });
  command.hook('preAction', () => {
    const given = readers.flatMap((read) => read()).map(([{ name }, value]) => [name, value]);
    command.setOptionValue('declared', Object.fromEntries(given));
  });
}

function addVerbs(parent: Command, named: Named): void {
  const { verbs, summary, unstable }: Protocol = named.protocol;
  if (!verbs) return;
  const group = parent.command(named.name).description(summary);
  if (unstable?.listsCommandGate) addCommandGateVerbs(group);

  for (const [name, verb] of Object.entries(verbs)) {
    const command = group.command(`${name} ${verb.arguments ?? ''}`.trim()).description(verb.summary);
    if (verb.startsRun) withRunFlags(command);
    if (verb.readsTask) {
      command.option('--task-file <file>', `read the ${verb.readsTask} from a file; - is standard input`);
    }
    const read = addDeclaredFlags(command, flagsOf(verb.flags));
    if (verb.startsRun) addRunFlags(command, [named, ...BUILT_IN], named);

    command.action(async () => {
      const given = Object.fromEntries(read().map(([{ key }, value]) => [key, value]));
      const flags = verb.flags ? parseInput(verb.flags, given, `${named.name} ${name}`) : {};
      const { cliFor } = await import('./verb-cli.ts');
      process.exitCode = await verb.run(cliFor(named.name, command.args, flags, command.opts<RunFlags>()));
    });
  }
}
