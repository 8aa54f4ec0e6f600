import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { networkInterfaces, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { findProgram } from '../../runners/agents/index.ts';
import { environmentFor, writeSettings } from './home.ts';
import type { Script } from './mock-model/script.ts';
import { startMockModel } from './mock-model/server.ts';

/** Those with a hook for the command gate. Kimi Code has tests of its own. */
export const REAL_AGENTS = ['claude', 'codex', 'gemini', 'opencode'];

const INSTALLED = resolve(import.meta.dirname, '../../.agents-under-test/node_modules/.bin');

/**
 * Points the real agents at one mock model, for the length of a test. `env` is a whole environment.
 * Each request names its model, so a script can tell roles apart by giving each its own. OpenCode
 * takes only those of `OPENCODE_MODELS`, as `mock/NAME`.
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
  mkdirSync(temporary);
  writeSettings(home, model.url, []);

  return {
    env: { HOME: home, TMPDIR: temporary, ...environmentFor(model.url) },
    model,
    /** Spares the TUIs their question about these folders, as if the user had answered it before. */
    trust: (...folders: string[]) => writeSettings(home, model.url, folders),
  };
}

/** A bare `vitest` must not find the developer's own agents, or give any agent a network. */
function refuseUnlessIsolated() {
  const addresses = Object.values(networkInterfaces()).flat();
  const isOurs = (name) => findProgram(name, process.env, '/') === join(INSTALLED, name);
  if (addresses.every((address) => address?.internal) && [...REAL_AGENTS, 'kimi'].every(isOurs)) return;
  throw new Error('These tests run real agents, and only in isolation: use `npm run test:agents`.');
}
