import Mustache from 'mustache';

/** Fills a Mustache template. Briefs are plain text, so nothing is escaped. */
export function fill(template: string, view: object): string {
  return Mustache.render(template, view, {}, { escape: String });
}

/** The same for text that goes inside another, so without the template's last newline. */
export function fillTrimmed(template: string, view: object): string {
  return fill(template, view).trim();
}

/** Wraps text in a code fence longer than any inside it, so that it cannot pass for instructions. */
export function fenced(text: string, language = ''): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`{3,}/g)) longest = Math.max(longest, run.length);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.trimEnd()}\n${fence}`;
}
