/** Lines that share this much of their words are two versions of one line. */
const SAME_LINE = 0.5;
const TOKEN = /[\p{L}\p{N}_]+|[-+*/%<>=!&|^]+|\S/gu;
const WORD = /[\p{L}\p{N}_]+/gu;

/**
 * Whether a line's fault is probably older than the commit that blame names: that commit edited the line, and the fix
 * leaves the edit as it is. `replaced` are the lines that the commit removed, and `mended` those that the fix added.
 */
export function isInherited(line: string, replaced: string[], mended: string[]): boolean {
  const [earlier] = replaced
    .map((text) => ({ text, likeness: likeness(text, line) }))
    .filter(({ likeness }) => likeness >= SAME_LINE)
    .sort((one, other) => other.likeness - one.likeness);
  if (!earlier) return false;
  const [before, now, after] = [pairsOf([earlier.text]), pairsOf([line]), pairsOf(mended)];
  const isTakenOut = [...now].some((pair) => !before.has(pair) && !after.has(pair));
  const isPutBack = [...before].some((pair) => !now.has(pair) && after.has(pair));
  return !isTakenOut && !isPutBack;
}

function likeness(one: string, other: string): number {
  const [left, right] = [new Set(one.match(WORD)), new Set(other.match(WORD))];
  return [...left].filter((word) => right.has(word)).length / Math.min(left.size, right.size);
}

/** Neighbouring tokens, so that a change of order is a change. */
function pairsOf(lines: string[]): Set<string> {
  return new Set(
    lines.flatMap((line) => {
      const tokens = line.match(TOKEN) ?? [];
      return tokens.slice(1).map((token, index) => `${tokens[index]} ${token}`);
    }),
  );
}
