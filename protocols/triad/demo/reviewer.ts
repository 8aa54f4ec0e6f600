import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runTests, show } from 'enbanc/demo';
import { addTest, openItem, PLAN_FILE, SOURCE_FILE, writeArtifact } from './subject.ts';

const NO_DURATION = '-5m';

export async function verify(): Promise<object> {
  await show('action', `Read ${SOURCE_FILE}`);
  const fault = await probe();
  await show(fault ? 'bad' : 'good', fault ?? `parseDuration('${NO_DURATION}') throws`);
  if (fault) {
    await lint();
    await addTest(
      'parseDuration refuses a sign',
      `assert.throws(() => duration.parseDuration('${NO_DURATION}'))`,
    );
  }
  return { message: `Tests: ${await runTests()}.` };
}

export async function result(): Promise<object> {
  const fault = await probe();
  const lines = readFileSync(SOURCE_FILE, 'utf8').split('\n');
  const line = lines.findIndex((text) => text.includes('function parseDuration')) + 1;
  const findings = fault ? [{ class: 'must-fix', text: fault, file: SOURCE_FILE, line }] : [];
  const message = fault ? 'Check the whole text, not only its parts.' : 'Nothing must be fixed.';
  const artifact = await writeArtifact('Review', [...(fault ? [`Must fix: ${fault}`] : []), message]);
  await show(fault ? 'bad' : 'good', message);
  return { artifact, must_fix: fault !== null, findings, message };
}

export async function close(): Promise<object> {
  // Not the plan's first open item, which is the next one if this turn was cut off after its tick.
  const done = [...readFileSync(SOURCE_FILE, 'utf8').matchAll(/^export function (\w+)/gm)].at(-1)?.[1];
  writeFileSync(PLAN_FILE, readFileSync(PLAN_FILE, 'utf8').replace(`[ ] ${done}`, `[x] ${done}`));
  await show('action', `Tick ${done} in ${PLAN_FILE}`);
  const next = openItem();
  const message = next ? `Add ${next}, with a test.` : 'The plan is done.';
  return { artifact: await writeArtifact('Next task', [message]), commit_message: `Add ${done}`, message };
}

/** What is wrong with the code as it stands, if anything. */
async function probe(): Promise<string | null> {
  const { parseDuration } = await import(pathToFileURL(resolve(SOURCE_FILE)).href);
  if (!parseDuration) return 'parseDuration is missing';
  try {
    return `parseDuration('${NO_DURATION}') gives ${parseDuration(NO_DURATION)}, and should throw`;
  } catch {
    return null;
  }
}

/** No rule lists this command, so the gate puts it to the operator. */
async function lint(): Promise<void> {
  const args = ['exec', '--', 'node', '--check', SOURCE_FILE];
  await show('command', `triad ${args.join(' ')}`);
  const { status } = spawnSync('triad', args, { stdio: 'inherit' });
  await show(status === 0 ? 'good' : 'aside', status === 0 ? 'The syntax is sound' : 'Going on without it');
}
