import * as z from 'zod';
import { parseInput } from '../base/parse-input.ts';
import { readToml } from '../base/toml-file.ts';
import type { Plan } from '../engine/plan.ts';
import { configPaths, userConfigFolder } from './files.ts';
import { preferencesSchema } from './schema.ts';

export type PreferenceTables = z.infer<typeof preferencesSchema>;

/** Where to look for config files. */
export interface ConfigPlace {
  root: string;
  configFile: string | null;
}

/**
 * The operator's own tables, the weaker file first. They are no part of a run's plan: they may change between two looks
 * at it, and a webhook's address is a secret that must stay out of the journal.
 */
export function readPreferences({ root, configFile }: ConfigPlace): (PreferenceTables & { path: string })[] {
  return configPaths(root, configFile ?? undefined).map((path) => ({
    path,
    ...parseInput(z.object(preferencesSchema.shape), readToml(path), path),
  }));
}

export function configPlaceOf({
  worktree,
  repository,
  configFile,
  pullRequest,
  configCommit,
}: Plan): ConfigPlace {
  // The checkout may be the reviewed change's, whose author must not choose where notifications go.
  if (pullRequest || configCommit) return { root: userConfigFolder(), configFile };
  return { root: worktree?.origin ?? repository.root, configFile };
}
