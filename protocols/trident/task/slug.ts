import { createHash } from 'node:crypto';

const LONGEST = 48;

/** The folder that holds finished tasks, which no task may be named after. */
export const ARCHIVE = 'archive';

/** The request in kebab-case: short, and easy to type on any keyboard. */
export function slugOf(request: string): string {
  const words = wordsOf(request);
  const latin = words.flatMap((word) => word.match(/[a-z0-9]+/g) ?? []);
  const stem = shortened(latin.join('-')) || 'task';
  // Where other scripts carry the meaning, what is left would be the same for many requests.
  const isLossy = latin.length === 0 || latin.join('') !== words.join('');
  if (isLossy) return `${stem}-${createHash('sha256').update(request.trim()).digest('hex').slice(0, 6)}`;
  return stem === ARCHIVE ? `${stem}-task` : stem;
}

/** Letter case and spacing do not make another request. Symbols do: "C++" is not "C#". */
export function isSameRequest(one: string, other: string): boolean {
  const plainly = (text: string): string => text.toLowerCase().replaceAll(/\s+|[.!?。]+\s*$/g, '');
  return plainly(one) === plainly(other);
}

/** The first of `name`, `name-2`, `name-3` and so on that will do. */
export function firstSuitable(name: string, suits: (candidate: string) => boolean): string {
  for (let number = 1; ; number++) {
    const candidate = number === 1 ? name : `${name}-${number}`;
    if (suits(candidate)) return candidate;
  }
}

function wordsOf(text: string): string[] {
  const normalizeName = text.normalize('NFKD').replaceAll(/[\p{M}'’]/gu, '');
  return normalizeName.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

function shortened(slug: string): string {
  if (slug.length <= LONGEST) return slug;
  const wordEnd = slug.lastIndexOf('-', LONGEST);
  return slug.slice(0, wordEnd > 0 ? wordEnd : LONGEST);
}
