import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { listed } from '../../engine/quantities.ts';
import { readTextFile } from '../../engine/text-file.ts';
import { type Observation, warning } from './observation.ts';

const NAMES = ['oh-my-opencode.json', 'oh-my-opencode.jsonc'];

const overridesSchema = z.object({
  agents: z.record(z.string(), z.object({ model: z.string().optional() })).default({}),
});

/** The oh-my-opencode plugin gives OpenCode's agents models of its own, whatever they were asked to use. */
export function examineModelOverrides(root: string): Observation[] {
  const configHome = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return [join(root, '.opencode'), join(configHome, 'opencode')]
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .filter((path) => existsSync(path))
    .flatMap(examineFile);
}

function examineFile(path: string): Observation[] {
  const overrides = readOverrides(path);
  if (overrides?.length === 0) return [];
  const effect = overrides ? `sets ${listed(overrides)}, which can override` : 'may override';
  return [
    warning('opencode', `${path} ${effect} a role’s model. Remove its models, or give the role the same.`),
  ];
}

/** Null for a file that is not plain JSON. It is the plugin's, and may hold comments. */
function readOverrides(path: string): string[] | null {
  try {
    const { agents } = overridesSchema.parse(JSON.parse(readTextFile(path)));
    return Object.entries(agents).flatMap(([name, { model }]) => (model ? `${name} to ${model}` : []));
  } catch {
    return null;
  }
}
