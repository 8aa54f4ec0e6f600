const UNIT_MS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_PART = /(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)\s*/g;

/** Reads `90s`, `15m` or `1h30m`. A bare number has no unit, and is refused rather than guessed at. */
export function parseDuration(text: string): number | null {
  const typed = text.trim().toLowerCase();
  if (typed.replaceAll(DURATION_PART, '') !== '') return null;
  let total = 0;
  for (const [, amount, unit = ''] of typed.matchAll(DURATION_PART)) {
    total += Number(amount) * (UNIT_MS[unit] ?? 0);
  }
  return total > 0 ? total : null;
}

/** Reads `20` or `$2.50`. */
export function parseUsd(text: string): number | null {
  const amount = Number(/^\$?(\d*\.?\d+)$/.exec(text.trim())?.[1]);
  return amount > 0 ? amount : null;
}

export function parseCount(text: string): number | null {
  return /^[1-9]\d{0,8}$/.test(text.trim()) ? Number(text) : null;
}

/** `42s`, `3m12s`, `8h`. */
export function formatDuration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) return `${seconds}s`;
  if (minutes < 60) return twoUnits(minutes, 'm', seconds % 60, 's');
  return twoUnits(Math.floor(minutes / 60), 'h', minutes % 60, 'm');
}

export function formatUsd(usd: number): string {
  return `$${usd.toFixed(usd > 0 && usd < 0.01 ? 4 : 2)}`;
}

/** `1 file`, `2 files`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** `a, b, c and 4 more`. */
export function listed(names: string[], most = 3): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

function twoUnits(large: number, largeUnit: string, small: number, smallUnit: string): string {
  return small === 0
    ? `${large}${largeUnit}`
    : `${large}${largeUnit}${String(small).padStart(2, '0')}${smallUnit}`;
}

/** A limit as the config would spell it, such as `15m` or `1h30m`. */
export function formatLimit(ms: number): string {
  if (ms < 1000) return `${ms}ms`;
  const parts = [
    { amount: Math.floor(ms / 3_600_000), unit: 'h' },
    { amount: Math.floor(ms / 60_000) % 60, unit: 'm' },
    { amount: (ms % 60_000) / 1000, unit: 's' },
  ];
  return parts.map(({ amount, unit }) => (amount > 0 ? `${amount}${unit}` : '')).join('');
}
