import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../contract.ts';
import { parseJsonc, readSettings } from '../settings-files.ts';
import { configFolder } from './files.ts';

const NAMES = ['oh-my-opencode.json', 'oh-my-opencode.jsonc'];

const overridesSchema = z.object({
  agents: z.record(z.string(), z.object({ model: z.string().optional() })).default({}),
});

/** The oh-my-opencode plugin gives OpenCode's agents models of its own, whatever they were asked to use. */
export function modelOverrideWarnings(root: string, env: Environment): string[] {
  return [join(root, '.opencode'), configFolder(env)]
    .flatMap((folder) => NAMES.map((name) => join(folder, name)))
    .filter((path) => existsSync(path))
    .flatMap(warningsOf);
}

function warningsOf(path: string): string[] {
  const agents = overridesSchema.safeParse(parseJsonc(readSettings(path))).data?.agents;
  const overrides =
    agents && Object.entries(agents).flatMap(([name, { model }]) => (model ? `${name} to ${model}` : []));
  if (overrides?.length === 0) return [];
  const effect = overrides ? `sets ${overrides.join(', ')}, which can override` : 'may override';
  return [`${path} ${effect} a role’s model. Remove its models, or give the role the same.`];
}
