import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { stringify } from 'smol-toml';
import { onTestFinished } from 'vitest';
import { findProgram } from '../../runners/agents/index.ts';
import type { Script } from './mock-model/script.ts';
import { startMockModel } from './mock-model/server.ts';

const INSTALLED = resolve(import.meta.dirname, '../../.agents-under-test/node_modules/.bin');

/**
 * Points the real `claude` and `codex` at one mock model, for the length of a test. `env` is a whole
 * environment. Each request names its model, so a script can tell roles apart by giving each its own.
 */
export async function rigAgents(script: Script) {
  refuseUnlessIsolated();
  const model = await startMockModel(script);
  const root = mkdtempSync(join(tmpdir(), 'agents-'));
  onTestFinished(() => {
    model.close();
    rmSync(root, { recursive: true, force: true });
  });

  const home = join(root, 'home');
  const temporary = join(root, 'tmp');
  mkdirSync(join(home, '.codex'), { recursive: true });
  mkdirSync(temporary);
  writeFileSync(join(home, '.codex/config.toml'), stringify(codexConfig(model.url)));

  const env = {
    HOME: home,
    TMPDIR: temporary,
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    SHELL: '/bin/bash',
    MOCK_API_KEY: 'dummy',
    ANTHROPIC_API_KEY: 'dummy',
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
  };
  return { env, model };
}

function codexConfig(url: string) {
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
  };
}

/** A bare `vitest` must not find the developer's own agents, or give any agent a network. */
function refuseUnlessIsolated() {
  const addresses = Object.values(networkInterfaces()).flat();
  const isOurs = (name) => findProgram(name, process.env, '/') === join(INSTALLED, name);
  if (addresses.every((address) => address?.internal) && ['claude', 'codex'].every(isOurs)) return;
  throw new Error('These tests run real agents, and only in isolation: use `npm run test:agents`.');
}
