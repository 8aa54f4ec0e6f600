import { expect, test } from 'vitest';
import { approve, playRun, writing } from '../support/kit.ts';

const FILE = '.enbanc/protocols/mine.ts';
const source = (mistake) => `import { defineProtocol, unanimous } from 'enbanc';
export default defineProtocol({
  api: 1, name: 'mine', summary: 'under test',
  roles: { coder: { can: 'write' }, critic: { can: 'run', judges: true } },
  async play(run) {
    await run.turn('coder', 'Write.');
${mistake}
    const candidate = await run.candidate();
    return run.gate(candidate, unanimous(await run.review('critic', candidate, 'Judge it.')));
  },
});
`;
const files = { [FILE]: source("throw new Error('Oops');") };

test('the answer `reload` takes up a mended file, which is then no tampering, and no turn is paid for again', async () => {
  const run = await playRun('mine', { files, agents: { coder: writing('a.txt'), critic: approve } });
  expect(run.status().questions).toMatchObject([{ text: expect.stringContaining('mine.ts:7: Oops') }]);
  run.write(FILE, source(''));
  await run.command({ name: 'answer', choice: 'reload' });
  expect((await run.play()).outcome).toBe('accepted');
  expect(run.turns.map(({ role }) => role)).toEqual(['coder', 'critic']);
});

test('a change to the file after a reload is tampering again', async () => {
  const run = await playRun('mine', { files, agents: { coder: writing('a.txt'), critic: approve } });
  run.write(FILE, source(''));
  await run.command({ name: 'answer', choice: 'reload' });
  run.write(FILE, source('// Something else'));
  expect((await run.play()).questions).toMatchObject([{ kind: 'tampering' }]);
});
