const SECONDS = { h: 3600, m: 60, s: 1 };

export function toSeconds(amount, unit) {
  return amount * SECONDS[unit];
}
