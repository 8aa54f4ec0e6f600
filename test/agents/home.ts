import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';

/** OpenCode refuses a model that its settings do not list. */
export const OPENCODE_MODELS = [
  'mock-model',
  'chosen-model',
  'actor',
  'standard',
  'adversarial',
  'security',
  'meta',
];

/** Gives each agent the settings of a user whose provider is the mock at `url`. */
export function writeSettings(home: string, url: string, trusted: string[]) {
  const files = {
    '.claude.json': JSON.stringify(claudeSettings(trusted)),
    '.codex/config.toml': stringify(codexSettings(url, trusted)),
    '.gemini/settings.json': JSON.stringify(GEMINI_SETTINGS),
    '.config/opencode/opencode.json': JSON.stringify(opencodeSettings(url)),
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
}

export function environmentFor(url: string) {
  return {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    SHELL: '/bin/bash',
    MOCK_API_KEY: 'dummy',
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    GEMINI_API_KEY: 'dummy',
    GOOGLE_GEMINI_BASE_URL: url,
    KIMI_DISABLE_TELEMETRY: '1',
    KIMI_MODEL_API_KEY: 'dummy',
    KIMI_MODEL_BASE_URL: `${url}/v1`,
    KIMI_MODEL_NAME: 'mock-model',
    KIMI_MODEL_PROVIDER_TYPE: 'openai',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_CLAUDE_CODE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    npm_config_offline: 'true',
  };
}

function claudeSettings(trusted: string[]) {
  return {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: ['dummy'] },
    projects: Object.fromEntries(trusted.map((folder) => [folder, { hasTrustDialogAccepted: true }])),
  };
}

function codexSettings(url: string, trusted: string[]) {
  return {
    // A model that Codex does not know gets the plain shell tool, which the mock calls.
    model: 'mock-model',
    model_provider: 'mock',
    model_providers: {
      mock: { name: 'mock', base_url: `${url}/v1`, env_key: 'MOCK_API_KEY', wire_api: 'responses' },
    },
    check_for_update_on_startup: false,
    analytics: { enabled: false },
    feedback: { enabled: false },
    features: { plugins: false, apps: false },
    projects: Object.fromEntries(trusted.map((folder) => [folder, { trust_level: 'trusted' }])),
  };
}

const GEMINI_SETTINGS = {
  // Without a model, Gemini CLI asks a router first.
  model: { name: 'gemini-2.5-pro' },
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

function opencodeSettings(url: string) {
  return {
    model: 'mock/mock-model',
    share: 'disabled',
    enabled_providers: ['mock'],
    provider: {
      mock: {
        npm: '@ai-sdk/openai-compatible',
        options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
        models: Object.fromEntries(OPENCODE_MODELS.map((name) => [name, {}])),
      },
    },
  };
}
