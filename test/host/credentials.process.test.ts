import { expect, test, vi } from 'vitest';
import { startRun, TRIBUNAL } from '../support/kit.ts';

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
