import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeSprint, task } from '../protocols/triforge/project.ts';

test('a compaction that a command reports is journalled, shown, and renews Triforge’s checkpoint in mid-turn', async () => {
  const sprint = makeSprint([task('T1')], {
    async build({ root, read }) {
      const { appendFileSync } = process.getBuiltinModule('node:fs');
      appendFileSync(process.env.ENBANC_COMPACTION_FILE, '\n');
      while (!read(`${root}/ops/STATE.md`).includes('compacted its context')) {
        await new Promise((resolve) => setTimeout(resolve, 50));
      }
    },
  });
  expect((await sprint.run()).exitCode).toBe(0);

  const { turn, role } = sprint.events('turn.started').find(({ job }) => job === 'build');
  expect(sprint.events('turn.compacted')).toMatchObject([{ turn, role }]);
  const panes = readdirSync(sprint.home, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('pane.cast'))
    .map((path) => readFileSync(join(sprint.home, path), 'utf8'));
  expect(panes.filter((pane) => pane.includes('compacting its context'))).toHaveLength(1);
});
