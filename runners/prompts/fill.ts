import Mustache from 'mustache';

/** Fills a Mustache template. Prompts are plain text, so nothing is escaped. */
export function fill(template: string, view: object): string {
  return Mustache.render(template, view, {}, { escape: String }).trim();
}
