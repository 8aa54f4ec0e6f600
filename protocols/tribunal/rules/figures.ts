/** Sums and differences of decimals are inexact in binary; that must not decide a gate. */
const TOLERANCE = 1e-9;
const MOST_DIGITS = 17;

export function isBelow(value: number, bound: number): boolean {
  return value < bound - TOLERANCE;
}

export function isAbove(value: number, bound: number): boolean {
  return value > bound + TOLERANCE;
}

/** Prints `0.40 < 0.80`, with as many more digits as it takes to show the bound truly and tell the two apart. */
export function comparison(value: number, sign: '<' | '>' | '≥', bound: number): string {
  const isTie = sign === '≥' && !isAbove(value, bound);
  const shown = isTie ? bound : value;
  let digits = [2, 3].find((count) => Number(bound.toFixed(count)) === bound) ?? 4;
  while (!isTie && digits < MOST_DIGITS && shown.toFixed(digits) === bound.toFixed(digits)) digits += 1;
  return `${shown.toFixed(digits)} ${sign} ${bound.toFixed(digits)}`;
}
