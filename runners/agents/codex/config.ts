import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import type { Environment } from '../../contract.ts';
import { readSettings } from '../settings-files.ts';
import { codexHome } from './files.ts';

const providerSchema = z.object({
  env_key: z.string().optional(),
  env_http_headers: z.record(z.string(), z.string()).default({}),
  requires_openai_auth: z.boolean().default(false),
});

const configSchema = z.object({
  profile: z.string().optional(),
  openai_base_url: z.string().optional(),
  model_provider: z.string().optional(),
  model_providers: z.record(z.string(), providerSchema).default({}),
  mcp_servers: z.record(z.string(), z.object({ url: z.string().optional() })).default({}),
});

/** The parts of Codex's `config.toml` that Enbanc must know of. */
export type CodexConfig = z.infer<typeof configSchema>;

/** The machine's config, the user's, and those of the project's `folders`, each over the one before. */
export function readCodexConfig(env: Environment, folders: string[] = []): CodexConfig {
  const layers = ['/etc/codex', codexHome(env), ...folders.map((folder) => join(folder, '.codex'))].map(
    (folder) => parseConfig(readSettings(join(folder, 'config.toml')) ?? ''),
  );
  return Object.assign({}, ...layers, {
    model_providers: Object.assign({}, ...layers.map((layer) => layer.model_providers)),
    mcp_servers: Object.assign({}, ...layers.map((layer) => layer.mcp_servers)),
  });
}

function parseConfig(text: string): CodexConfig {
  try {
    return configSchema.parse(parse(text));
  } catch {
    // Codex does not start on it either, and says why.
    return configSchema.parse({});
  }
}
