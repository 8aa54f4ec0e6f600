/** A program that we know nothing about has the same powers in every role. */
export const COMMAND_POWERS = 'all that you can do; not sandboxed';
export const SANDBOXED_COMMAND_POWERS = 'any command; most files';

export interface Placeholders {
  prompt_file: string;
  result_file: string;
  model: string;
}

/** Fills in each argument on its own and in one pass, so no value is split or read as a placeholder. */
export function fillCommand(command: string[], values: Placeholders): string[] {
  return command.map((argument) =>
    argument.replace(/\{(prompt_file|result_file|model)\}/g, (_, name: keyof Placeholders) => values[name]),
  );
}
