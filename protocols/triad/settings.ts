import { posix } from 'node:path';
import { type Project, userInput, z } from 'enbanc';

/** In the run's folder. */
export const TOKEN_FILE = 'triad-token';

/** Stands for the task of a run whose worker is a client, and was given none. */
export const UNTOLD_TASK = 'What the worker was asked at its own prompt';

export const settingsSchema = z.object({
  maxFixes: z.number(),
  port: z.number(),
  openOperatorRoutes: z.boolean(),
  /** The project's `docs` folder, from the repository's root. */
  docs: z.string(),
});
export type Settings = z.infer<typeof settingsSchema>;

const NO_PORT = 'is no port. Change it to a number from 1 to 65535.';

const tableSchema = z.strictObject({
  max_fixes: z.int().min(0, 'is negative. Change it to 0 or more.').default(3),
  port: z.int().min(1, NO_PORT).max(65_535, NO_PORT).default(8787),
  open_operator_routes: z.boolean().default(false),
});

export function loadSettings({ table, tableSource, flags, subfolder }: Project): Settings {
  const keys = userInput.parseInput(tableSchema, table, tableSource, ['triad']);
  return {
    // A cycle's first iteration is no fix.
    maxFixes: flags.maxIterations === undefined ? keys.max_fixes : flags.maxIterations - 1,
    port: keys.port,
    openOperatorRoutes: keys.open_operator_routes,
    docs: posix.join(subfolder, 'docs'),
  };
}
