import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { seat } from './seat.ts';

const FULL = { shell: 'true', inputTokens: 990_000 };

/** OpenCode compacts only for a model whose window it knows. */
function declareWindow(home) {
  const path = join(home, '.config/opencode/opencode.json');
  const settings = JSON.parse(readFileSync(path, 'utf8'));
  settings.provider.mock.models['mock-model'] = { limit: { context: 200_000, output: 8000 } };
  writeFileSync(path, JSON.stringify(settings));
}

test.each([
  { name: 'claude', interactive: false },
  { name: 'claude', interactive: true },
  { name: 'codex', interactive: false },
  { name: 'codex', interactive: true },
  { name: 'opencode', interactive: false },
])('the real $name (interactive: $interactive) reports that it compacts', async ({ name, interactive }) => {
  const steps = [{ shell: 'echo 1' }, { shell: 'echo 2' }, FULL, { text: 'Done.' }];
  const { start, trust, cwd, env, model } = await seat(name, steps);
  trust(cwd);
  declareWindow(env.HOME);
  const onCompaction = vi.fn();
  const { turn, shown } = start({ interactive, onCompaction });

  expect(await turn.outcome).toMatchObject({ result: 'Done.' });
  expect(onCompaction).toHaveBeenCalledOnce();
  expect(shown().includes('… compacting its context')).toBe(!interactive);
  // The first command has gone into the summary.
  expect(model.requests[2].body).toContain('echo 1');
  expect(model.requests.at(-1).body).not.toContain('echo 1');
});
