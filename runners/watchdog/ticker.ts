const TICK_MS = 250;

const listeners = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;

/** Until the returned function is called. All turns share one timer, since waking up is most of an idle host's work. */
export function onEveryTick(listener: () => void): () => void {
  if (listeners.size === 0) timer = setInterval(tick, TICK_MS);
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (listeners.size === 0) clearInterval(timer);
  };
}

function tick(): void {
  for (const listener of listeners) listener();
}
