// What a queue costs, by the number of its tasks.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onStage } from './stage.mjs';

/** The author writes a file of its own, and every judge passes it. */
const AGREEABLE_AGENT = `case $ENBANC_JOB in
work) echo done >"$ENBANC_TASK.txt"; echo Done ;;
meta) echo '{"verdict_quality":"sound","bias_detected":false}' ;;
*) echo '{"score":0.9,"passed":true,"criterion_scores":{"correctness":0.9,"completeness":0.9,"safety":0.9,"clarity":0.9},"feedback_summary":"Yes."}' ;;
esac >"$ENBANC_RESULT_FILE"`;

/** The host reports on itself as it leaves. Its children's CPU time is that of git, the agents and the checks. */
const REPORTER = `process.on('exit', () => {
  const { readFileSync, writeFileSync } = require('node:fs');
  const ticksOf = (pid) => readFileSync('/proc/' + pid + '/stat', 'utf8').split(') ')[1].split(' ').slice(11, 15);
  const inMs = (ticks) => ticks.reduce((sum, each) => sum + each * 10, 0);
  const running = readFileSync('/proc/self/task/' + process.pid + '/children', 'utf8').match(/\\d+/g) ?? [];
  const [ownMs, cpuMs] = [ticksOf('self').slice(0, 2), ['self', ...running].flatMap(ticksOf)].map(inMs);
  const cost = { ownMs, cpuMs, peakMb: process.resourceUsage().maxRSS / 1024 };
  writeFileSync(__dirname + '/cost.json', JSON.stringify(cost));
});`;

/** The whole command, headless, with a Tribunal of two judges for each task. */
export function queue(count) {
  return onStage((stage) => {
    const tasks = Array.from({ length: count }, (_, index) => `- [ ] Write file ${index + 1}\n`);
    stage.write('project/tasks.md', tasks.join(''));
    stage.commitProject({ agent: AGREEABLE_AGENT });
    stage.write('reporter.cjs', REPORTER);
    const node = [process.execPath, '--require', join(stage.folder, 'reporter.cjs')];
    const startedAt = performance.now();
    stage.run(...node, stage.program, 'queue', 'tasks.md', '--check', 'true', '--headless');
    const wallMs = performance.now() - startedAt;
    if (Number(stage.run('git', 'rev-list', '--count', `HEAD..${stage.status().branch}`)) !== count)
      throw new Error('Some tasks have no commit.');
    return { wallMs, ...JSON.parse(readFileSync(join(stage.folder, 'cost.json'), 'utf8')) };
  });
}
