import type { Word } from '../shell/word.ts';

/** Whether a command has one of these options: also in a cluster such as `-fd`, or shortened, as git takes it. */
export function hasOption(args: Word[], ...options: string[]): boolean {
  return beforeSeparator(args).some(({ text }) => options.some((option) => spells(text, option)));
}

export function operands(args: Word[]): Word[] {
  const leading = beforeSeparator(args);
  return [...leading.filter(({ text }) => !/^-./.test(text)), ...args.slice(leading.length + 1)];
}

/** Whether an expansion could turn into an option. */
export function mayHideOptions(args: Word[]): boolean {
  return beforeSeparator(args).some(({ kind }) => kind === 'unknown');
}

function beforeSeparator(args: Word[]): Word[] {
  const separator = args.findIndex(({ text }) => text === '--');
  return separator === -1 ? args : args.slice(0, separator);
}

function spells(text: string, option: string): boolean {
  if (!option.startsWith('--')) return /^-[a-z\d]+/i.exec(text)?.[0].includes(option.slice(1)) ?? false;
  const [name = ''] = text.split('=', 1);
  return name.length > 3 && option.startsWith(name);
}
