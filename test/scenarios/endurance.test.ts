import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test } from 'vitest';
import { isRunning, makeProject } from '../support/project.ts';

const RUN = ['run', 'Write the work down', '--yes'];
const residentMb = (pid) => Number(execaSync('ps', ['-o', 'rss=', '-p', String(pid)]).stdout) / 1024;

test('four panes that print 200 MB neither fill the memory nor keep a key waiting for them', async () => {
  const project = makeProject({
    config: { tribunal: { judge_types: ['standard', 'standard', 'standard', 'standard'] } },
    cast: {
      judge: async (turn) => {
        const line = 'a line of a log that goes on and on '.repeat(2);
        turn.sh(`yes '${line}' | head -c 10000000; echo; echo warmed up`);
        await turn.cue('flood');
        turn.sh(
          `yes '${line}' | head -c 40000000; until test -f "$HOME/cue-calm"; do yes '${line}' | head -c 100000; done`,
        );
      },
    },
  });
  const terminal = project.open(RUN, { cols: 200, rows: 50 });
  await terminal.sees(/(warmed up[\s\S]*){4}/);
  const { pid } = await project.status();
  const warm = residentMb(pid);

  project.cue('flood');
  await terminal.seesNo('warmed up');
  // The flood ends only after this key has had its effect.
  terminal.press('p');
  await terminal.sees('pausing after this turn');
  project.cue('calm');
  await expect.poll(() => terminal.text(), { timeout: 200_000 }).toContain('paused before meta');

  expect(residentMb(pid) - warm).toBeLessThan(100);
}, 300_000);

test('a child that ignores SIGTERM lives through a detach, and not through a stop', async () => {
  const project = makeProject({
    cast: {
      actor: async (turn) => {
        const child = turn.spawn(
          'sh',
          ['-c', 'trap "" TERM HUP; echo $$ > "$HOME/child"; echo child is up; while :; do sleep 1; done'],
          {
            detached: true,
            stdio: 'inherit',
          },
        );
        await turn.cue(`never-${child.pid}`);
      },
    },
  });
  const terminal = project.open(RUN);
  await terminal.sees('child is up');
  const child = Number(readFileSync(join(project.stage, 'child'), 'utf8'));

  terminal.press('q', 'd');
  await terminal.exited;
  expect(isRunning(child)).toBe(true);
  await project.enbanc('stop');
  expect(isRunning(child)).toBe(false);
});
