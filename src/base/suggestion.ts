import { closest, distance } from 'fastest-levenshtein';

/** The next step after an unknown name: the one that was probably meant, or else all that are known. */
export function suggestion(unknown: string, known: readonly string[]): string {
  if (known.length === 0) return 'Remove it.';
  const meant = probablyMeant(unknown, known);
  return meant ? `Did you mean "${meant}"?` : `Use one of: ${known.join(', ')}.`;
}

export function probablyMeant(unknown: string, known: readonly string[]): string | null {
  const typed = unknown.toLowerCase();
  const nearest: string | undefined = closest(typed, known);
  if (nearest === undefined) return null;
  return distance(typed, nearest) <= Math.max(2, Math.floor(nearest.length / 4)) ? nearest : null;
}
