import { spawnSync } from 'node:child_process';
import { show } from './pane.ts';

/** Runs the sample's tests in the working folder, shows the count, and returns it in words. */
export async function runTests(): Promise<string> {
  await show('command', 'node --test');
  const { status, stdout } = spawnSync(process.execPath, ['--test', '--test-reporter=tap'], {
    encoding: 'utf8',
  });
  const count = (outcome: string) => stdout.match(new RegExp(`^# ${outcome} (\\d+)`, 'm'))?.[1] ?? '0';
  const summary = `${count('pass')} passed, ${count('fail')} failed`;
  await show(status === 0 ? 'good' : 'bad', summary);
  return summary;
}
