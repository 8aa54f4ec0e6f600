import * as z from 'zod';
import type { Environment, ProjectLogin } from '../../contract.ts';
import { parseJsonc, readSettings } from '../settings-files.ts';
import { CONFIG_NAMES, opencodeFiles } from './files.ts';

/** The keys of the providers that it finds with no config. */
const PROVIDER_KEYS = [
  ...['ANTHROPIC', 'OPENAI', 'OPENROUTER', 'GEMINI', 'GOOGLE_GENERATIVE_AI', 'AZURE', 'XAI'],
  ...['DEEPSEEK', 'GROQ', 'MISTRAL', 'MOONSHOT', 'CEREBRAS', 'TOGETHER', 'FIREWORKS', 'ZHIPU'],
].map((provider) => `${provider}_API_KEY`);

const PROJECT_CONFIGS = [...CONFIG_NAMES, ...CONFIG_NAMES.map((name) => `.opencode/${name}`)];

const providerSettingsSchema = z
  .object({
    model: z.string(),
    small_model: z.string(),
    provider: z.looseObject({}),
    enabled_providers: z.array(z.string()),
    disabled_providers: z.array(z.string()),
  })
  .partial()
  .catch({});

/** The user's config may name more, as `{env:NAME}`. */
export function opencodeVariables(env: Environment): string[] {
  const config = [...opencodeFiles.settings(env).map(readSettings), env.OPENCODE_CONFIG_CONTENT].join('\n');
  const named = [...config.matchAll(/\{env:(\w+)\}/g)].flatMap(([, name]) => name ?? []);
  return [
    ...['OPENCODE_*', 'AZURE_RESOURCE_NAME', ...PROVIDER_KEYS, ...named],
    ...(config.includes('amazon-bedrock') ? ['AWS_*'] : []),
    ...(config.includes('google-vertex') ? ['GOOGLE_*', 'VERTEX_LOCATION'] : []),
  ];
}

export const opencodeProjectLogin = { files: PROJECT_CONFIGS, pick: pickLogin };

function pickLogin(read: (path: string) => string | null): ProjectLogin {
  const layers = PROJECT_CONFIGS.map((path) => providerSettingsSchema.parse(parseJsonc(read(path))));
  return { env: {}, settings: Object.assign({}, ...layers) };
}
