import { type Command, Option } from 'commander';
import type { Flag } from '../../api/flags.ts';
import { parseInput } from '../../base/parse-input.ts';

/**
 * Adds a protocol's flags to a command, and returns the function that reads those that were given. A flag whose name
 * the command has already is left out, so that a protocol cannot take over one of Enbanc's.
 */
export function addDeclaredFlags(command: Command, flags: Flag[]): () => [Flag, unknown][] {
  const taken = command.options.map(({ long }) => long?.replace(/^--(no-)?/, '')).concat('help');
  const added = flags.filter(({ name }) => !taken.includes(name) && /^(?!no-)[a-z]/.test(name));
  const options = added.map((flag) => {
    const option = optionFor(flag);
    command.addOption(option);
    if (flag.type === 'boolean') {
      command.addOption(
        new Option(`--no-${flag.name}`, flag.negation ?? '').hideHelp(flag.negation === null),
      );
    }
    return [flag, option] as const;
  });
  return () =>
    options.flatMap(([flag, option]): [Flag, unknown][] => {
      const value = command.getOptionValue(option.attributeName());
      return value === undefined ? [] : [[flag, value]];
    });
}

function optionFor({ name, help, type, valueName, choices, schema }: Flag): Option {
  if (type === 'boolean') return new Option(`--${name}`, help);
  const option = new Option(`--${name} <${valueName}>`, help);
  if (choices) option.choices(choices);
  return option.argParser((text) => {
    const value =
      type === 'number' && text.trim() !== '' && Number.isFinite(Number(text)) ? Number(text) : text;
    // Here the error can name the flag. The whole schema reads the value again later.
    parseInput(schema, value, `--${name}`);
    return value;
  });
}
