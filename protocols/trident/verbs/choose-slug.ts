import type { Cli } from 'enbanc';
import { candidatesFor } from '../task/choose.ts';

/** Asks which task is meant, where several could be. Undefined leaves it to the verb, which never guesses. */
export async function chooseSlug(cli: Cli, verb: 'apply' | 'archive'): Promise<string | undefined> {
  const slugs = candidatesFor(verb, await cli.root());
  if (slugs.length < 2) return undefined;
  const menu = slugs.map((slug, index) => `  ${index + 1}  ${slug}\n`).join('');
  const answer = await cli.askLine(`${menu}Which task do you want to ${verb}?`);
  return slugs[Number(answer) - 1] ?? (answer || undefined);
}
