import { closest, distance } from 'fastest-levenshtein';

/** The next step after an unknown name: the one that was probably meant, or else all that are known. */
export function suggestion(unknown: string, known: readonly string[]): string {
  if (known.length === 0) return 'Remove it.';
  const typed = unknown.toLowerCase();
  const nearest = closest(typed, known);
  const isNear = distance(typed, nearest) <= Math.max(2, Math.floor(nearest.length / 4));
  return isNear ? `Did you mean "${nearest}"?` : `Use one of: ${known.join(', ')}.`;
}
