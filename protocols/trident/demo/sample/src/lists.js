/** The first `count` items. */
export function take(items, count) {
  requireCount('count', count);
  return items.slice(0, count);
}

function requireCount(name, value) {
  if (!Number.isInteger(value) || value < 1) throw new RangeError(`${name} must be a whole number from 1`);
}
