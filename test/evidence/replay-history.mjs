// Plays a project's last commits as an author's work, before a jury that approves everything, and counts how often
// Enbanc asks a person. It checks out each commit's parent, so give it a throwaway clone with its dependencies installed.
// usage: node test/evidence/replay-history.mjs CLONE COUNT CHECK [INSTALL]
// INSTALL is a shell line that brings the dependencies up to date. It runs before each run, and the author runs it too.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { execaSync } from 'execa';

const [clone, count, check, install = 'true'] = process.argv.slice(2);
if (process.env.ENBANC_ROLE) writeFileSync(process.env.ENBANC_RESULT_FILE, reply(process.env));
else replay();

function replay() {
  const git = (...args) => execaSync('git', args, { cwd: clone }).stdout;
  const tip = git('rev-parse', 'HEAD');
  const commits = git('log', '--first-parent', '--format=%H %an %s')
    .split('\n')
    .filter((line) => !/\[bot\]|dependabot/.test(line))
    .map((line) => line.split(' ')[0])
    .filter((commit, index) => index < 2 * count && git('diff', '--name-only', `${commit}^`, commit) !== '')
    .slice(0, Number(count));
  const tally = {};
  for (const commit of commits) {
    git('checkout', '--force', '--detach', `${commit}^`);
    git('clean', '--force', '-d');
    execaSync('sh', ['-c', install], { cwd: clone });
    const { result, detail } = play(commit);
    tally[result] = (tally[result] ?? 0) + 1;
    console.log(commit.slice(0, 8), result, detail);
  }
  git('checkout', '--force', '--detach', tip);
  console.log(tally);
}

function play(commit) {
  const home = mkdtempSync(join(tmpdir(), 'enbanc-history-'));
  const config = join(home, 'agents.toml');
  const agent = JSON.stringify([process.execPath, import.meta.filename]);
  writeFileSync(
    config,
    `[agents.scripted]\ncommand = ${agent}\n[roles.default]\nagent = "scripted"\n[tribunal]\njudge_types = ["standard"]\n`,
  );
  const env = { ENBANC_HOME: join(home, 'records'), XDG_CONFIG_HOME: home, COMMIT: commit, INSTALL: install };
  const enbanc = (...args) =>
    execaSync(process.execPath, [resolve('dist/enbanc.cjs'), ...args], { cwd: clone, env, reject: false });
  const { stderr } = enbanc(
    'run',
    'Make the change',
    '--config',
    config,
    '--check',
    check,
    '--max-iterations',
    '2',
    '--headless',
  );
  const {
    outcome,
    questions = [],
    findings = [],
    gates = [],
  } = JSON.parse(enbanc('status', '--json').stdout || '{}');
  rmSync(home, { recursive: true, force: true });

  if (questions.length > 0) return { result: 'asked', detail: questions[0].text };
  if (outcome !== 'accepted')
    return { result: outcome ?? 'broke', detail: gates.at(-1)?.explanation ?? stderr };
  return {
    result: findings.length > 0 ? 'raised' : 'passed',
    detail: findings.map(({ text }) => text.slice(0, 120)).join(' | '),
  };
}

function reply({
  ENBANC_ROLE: role,
  ENBANC_FINDINGS_FILE: open,
  ENBANC_ITERATION: iteration,
  COMMIT: commit,
}) {
  if (role === 'meta') return JSON.stringify({ verdict_quality: 'sound', bias_detected: false });
  if (role === 'actor') {
    if (iteration === '1')
      execaSync('sh', ['-c', `git diff --binary ${commit}^ ${commit} | git apply && eval "$INSTALL"`]);
    return 'Done.';
  }
  const rulings = existsSync(open)
    ? JSON.parse(readFileSync(open, 'utf8')).map(({ id }) => ({ id, stands: false }))
    : [];
  const criterion_scores = { correctness: 1, completeness: 1, safety: 1, clarity: 1 };
  return JSON.stringify({ score: 1, passed: true, feedback_summary: 'Fine.', criterion_scores, rulings });
}
