// An agent for tests. It follows the contract for any program, and plays its role from the test's script.
import { execSync, spawn } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const [stage, model] = process.argv.slice(2);
const { ENBANC_ROLE: role, ENBANC_JOB: job, ENBANC_PROMPT_FILE, ENBANC_RESULT_FILE } = process.env;
const iteration = Number(process.env.ENBANC_ITERATION);
const brief = readFileSync(ENBANC_PROMPT_FILE, 'utf8');

const callLog = join(stage, 'calls.jsonl');
appendFileSync(
  callLog,
  `${JSON.stringify({ role, job, iteration, model, brief, cwd: process.cwd(), pid: process.pid })}\n`,
);
const ownCalls = readFileSync(callLog, 'utf8')
  .split('\n')
  .filter((line) => line.startsWith(`{"role":"${role}"`));

const turn = {
  role,
  iteration,
  model,
  brief,
  stage,
  /** How many turns this role has begun, this one included. */
  call: ownCalls.length,
  spawn,
  read: (path) => readFileSync(path, 'utf8'),
  write(path, text) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  },
  sh: (line) => execSync(line, { stdio: 'inherit' }),
  /** Waits until the test gives this cue. */
  async cue(name) {
    while (!existsSync(join(stage, `cue-${name}`))) await sleep(20);
  },
  async readLine() {
    for await (const line of createInterface({ input: process.stdin, terminal: false })) return line;
  },
  verdict: (score, more = {}) => ({
    score,
    passed: score >= 0.75,
    criterion_scores: { correctness: score, completeness: score, safety: score, clarity: score },
    feedback_summary: `${role} gives ${score}.`,
    ...more,
  }),
};

const USUAL = {
  work() {
    turn.write('work.txt', `iteration ${iteration}\n`);
    return 'Wrote work.txt.';
  },
  judge: () => turn.verdict(0.9),
  meta: () => ({ verdict_quality: 'sound', bias_detected: false }),
};

console.log(`${role} begins iteration ${iteration}`);
const { default: cast } = await import(join(stage, 'cast.mjs'));
// A part that returns nothing has only added to the usual behaviour.
const result = (await (cast[role] ?? cast[job])?.(turn)) ?? USUAL[job]();
writeFileSync(ENBANC_RESULT_FILE, typeof result === 'string' ? result : JSON.stringify(result));
process.exit(0);
