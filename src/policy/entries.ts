import { readGit } from './rules/git.ts';
import { mayHideOptions } from './rules/options.ts';
import { programName, type Word } from './shell/word.ts';
import { LAUNCHERS } from './shell/wrappers.ts';

/** One thing that a project allows. Without a subcommand, it is every use of the program. */
export interface Entry {
  command: string;
  subcommand: string | null;
}

const DESTRUCTIVE_GIT = ['checkout', 'reset', 'restore', 'stash', 'clean', 'rm', 'push'];

export function matches({ command, subcommand }: Entry, words: Word[]): boolean {
  const [program, ...args] = words;
  if (program?.kind !== 'literal' || program.text !== command || mayHideOptions(args)) return false;
  return subcommand === null || subcommand === (readGit(words)?.subcommand ?? args[0]?.text);
}

/** Whether `wider` allows all that `entry` does. */
export function covers(wider: Entry, entry: Entry): boolean {
  return (
    wider.command === entry.command && (wider.subcommand === null || wider.subcommand === entry.subcommand)
  );
}

export function entryLabel({ command, subcommand }: Entry): string {
  return subcommand === null ? command : `${command} ${subcommand}`;
}

/** Why an entry would open the gate to anything, with what to do. Null for one that is safe. */
export function whyUnsafe({ command, subcommand }: Entry): string | null {
  const program = programName(command);
  if (LAUNCHERS.has(program)) return `${program} runs any command. Allow the commands themselves.`;
  if (program === 'rm') return 'rm can delete any file. Remove the entry, and answer for each use.';
  if (program !== 'git') return null;
  if (subcommand === null) return 'it allows all of git. List the subcommands.';
  if (subcommand.startsWith('-')) return `any subcommand can follow git ${subcommand}. List the subcommands.`;
  const isDestructive = DESTRUCTIVE_GIT.includes(subcommand.toLowerCase());
  return isDestructive ? `git ${subcommand} has a form that destroys work. Remove it from the list.` : null;
}
