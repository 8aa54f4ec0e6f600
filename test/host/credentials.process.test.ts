import { expect, test, vi } from 'vitest';
import { startRun, TRIBUNAL } from '../support/kit.ts';
import { makeProject } from '../support/project.ts';

test('credentials that a check prints reach no brief and no journal', async () => {
  vi.stubEnv('SHOP_API_KEY', 'made-up-key-from-a-variable');
  vi.stubEnv('SHOP_KEY_FILE', '/etc/shop/key.pem');
  const run = await startRun('tribunal', {
    files: { '.gitignore': '.env\n' },
    change: { '.env': 'STORE=postgres://app:made-up-password@db/shop\nMODE=production-like\n' },
    checks: ['env | grep ^SHOP_; cat .env; test ! -e work.txt'],
    agents: TRIBUNAL,
    maxIterations: 2,
  });
  await run.play();
  const { brief } = run.turns.findLast(({ role }) => role === 'actor');
  for (const line of [
    'SHOP_API_KEY=[SHOP_API_KEY]',
    'SHOP_KEY_FILE=/etc/shop/key.pem',
    'STORE=postgres://app:[STORE]@db/shop',
    'MODE=production-like',
  ]) {
    expect(brief).toContain(line);
  }
  expect(JSON.stringify(run.events()) + run.turns.map((turn) => turn.brief)).not.toContain('made-up');
});

test('a model’s key that a judge quotes reaches no journal and no report', async () => {
  const project = makeProject({
    env: { ANTHROPIC_API_KEY: 'made-up-key-of-a-model' },
    cast: {
      judge: ({ verdict }) => verdict(0.9, { feedback_summary: `It has ${process.env.ANTHROPIC_API_KEY}.` }),
    },
  });
  expect((await project.run()).exitCode).toBe(0);
  const told = JSON.stringify(project.events()) + (await project.enbanc('report')).stdout;
  expect(told).toContain('It has [ANTHROPIC_API_KEY].');
  expect(told).not.toContain('made-up');
});
