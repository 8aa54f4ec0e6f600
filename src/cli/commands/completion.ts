import { type RootCommand, ShellCompDirective, script } from '@bomb.sh/tab';
import tab from '@bomb.sh/tab/commander';
import type { Command } from 'commander';
import { builtIns } from '../../api/built-in.ts';

const PATH_NAMES = /^(file|folder|dir|path)$/;

/** Prints the script that has a shell ask `enbanc complete` at each Tab. */
export function completion(shell: string): number {
  script(shell, 'enbanc', 'enbanc');
  // The library's script for bash never falls back to file names, as those for zsh and fish do.
  if (shell === 'bash') console.log('complete -o default -F __enbanc_complete enbanc');
  return 0;
}

/** Adds `enbanc complete -- WORD…`, which prints the words that can come next. */
export function addCompleteCommand(program: Command): void {
  const root = tab(program);
  root.commands.delete('complete');

  const handlerFor = (valueName: string) => {
    if (PATH_NAMES.test(valueName)) return () => leaveToShell(root);
    if (valueName !== 'protocol') return undefined;
    return (offer: (value: string, description: string) => void) => {
      for (const { name, summary } of builtIns) offer(name, summary);
    };
  };
  for (const [path, command] of commandsUnder(program)) {
    const entry = root.commands.get(path);
    for (const argument of entry?.arguments.values() ?? []) argument.handler ??= handlerFor(argument.name);
    for (const option of command.options) {
      const known = entry?.options.get(option.name());
      const [, valueName = ''] = /<(.+)>/.exec(option.flags) ?? [];
      if (known) known.handler = handlerFor(valueName) ?? known.handler;
    }
  }
}

function commandsUnder(parent: Command, prefix = ''): [string, Command][] {
  return parent.commands.flatMap((command): [string, Command][] => {
    const path = prefix + command.name();
    return [[path, command], ...commandsUnder(command, `${path} `)];
  });
}

/** The library ends every answer by telling the shell to offer no file names, and has no option against that. */
function leaveToShell(root: RootCommand): void {
  Object.defineProperty(root, 'directive', {
    get: () => ShellCompDirective.ShellCompDirectiveDefault,
    set: () => {},
  });
}
