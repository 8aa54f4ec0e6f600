import { posix } from 'node:path';
import { type Project, z } from 'enbanc';

/** The file in the run's folder that holds the operator's bearer token. */
export const TOKEN_FILE = 'triad-token';

/** Stands for the task of a run that was given none, since its worker is a client. */
export const UNTOLD_TASK = 'What the worker was asked at its own prompt';

const NO_PORT = 'is no port. Change it to a number from 1 to 65535.';
export const portSchema = z.int().min(1, NO_PORT).max(65_535, NO_PORT);

export const optionsSchema = z.object({
  max_fixes: z.int().min(0, 'is negative. Change it to 0 or more.').default(3),
  port: portSchema.default(8787),
  open_operator_routes: z.boolean().default(false),
});

export const settingsSchema = z.object({
  maxFixes: z.number(),
  port: z.number(),
  openOperatorRoutes: z.boolean(),
  /** The project's `docs` folder, from the repository's root. */
  docs: z.string(),
});
export type Settings = z.infer<typeof settingsSchema>;

export function settingsOf(project: Project<z.output<typeof optionsSchema>>): Settings {
  const { options, maxIterations, subfolder } = project;
  return {
    // A cycle's first iteration is no fix.
    maxFixes: maxIterations === undefined ? options.max_fixes : maxIterations - 1,
    port: options.port,
    openOperatorRoutes: options.open_operator_routes,
    docs: posix.join(subfolder, 'docs'),
  };
}
