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
