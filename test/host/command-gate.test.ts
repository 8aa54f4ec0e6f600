import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { RunCommandGate } from '../../src/host/command-gate/index.ts';
import { openLog } from '../../src/host/open-log.ts';
import { requireAgent } from '../../src/host/roster.ts';
import { RunRecords } from '../../src/runs/records.ts';
import { makeProject } from '../support/project.ts';

test('an allowance is for one session and one use, outlasts a dry run, and is kept for the next host', async () => {
  const project = makeProject();
  await project.run();
  const [id] = readdirSync(join(project.home, 'runs'));
  const withGate = async (act) => {
    const log = openLog(new RunRecords(join(project.home, 'runs', id)));
    try {
      return await act(new RunCommandGate(log, project.home));
    } finally {
      log.close();
    }
  };
  const argv = ['git', 'reset', '--hard', 'abc'];
  const verdictFor = (session) =>
    withGate(
      async (gate) =>
        (await gate.decide({ argv, session, role: null }, new AbortController().signal)).verdict,
    );

  await withGate((gate) => gate.allowOnce('w1', argv));

  expect(await withGate((gate) => gate.dryRun({ argv, session: 'w1', role: null }))).toEqual({
    verdict: 'allow',
  });
  expect([await verdictFor('w2'), await verdictFor('w1'), await verdictFor('w1')]).toEqual([
    'deny',
    'allow',
    'deny',
  ]);
});

test('where the gate is required, a built-in agent without a hook needs full access', async () => {
  const project = makeProject();
  const { plan } = await project.json('run', 'task', '--dry-run');
  for (const name of ['kimi', 'claude']) writeFileSync(join(project.stage, name), '', { mode: 0o755 });
  vi.stubEnv('PATH', project.stage);
  onTestFinished(() => void vi.unstubAllEnvs());
  const strict = { ...plan, requiresGate: true };

  expect(() => requireAgent(strict, 'kimi')).toThrow('--allow-full-access');
  for (const name of ['claude', 'cast']) expect(() => requireAgent(strict, name)).not.toThrow();
  for (const lenient of [plan, { ...strict, fullAccess: true }]) {
    expect(() => requireAgent(lenient, 'kimi')).not.toThrow();
  }
});
