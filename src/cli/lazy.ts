/** A command's work. It gets the arguments and then the flags, and returns the exit code. */
type Handler = (...args: never[]) => Promise<number> | number;

/** Loads a command only when it runs. */
export function lazy(load: () => Promise<Handler>): (...args: unknown[]) => Promise<void> {
  return async (...args) => {
    const handler = await load();
    process.exitCode = await handler(...(args as never[]));
  };
}
