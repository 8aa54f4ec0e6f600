import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { show } from 'enbanc/demo';
import { commit, git, given, log, read, SOURCE_FILE, TEST_FILE, write } from './mailbox.ts';

const PROBES = [
  { criterion: 'adds up its parts', input: '1h30m', expected: '5400' },
  { criterion: 'reads seconds', input: '45s', expected: '45' },
  { criterion: 'refuses other text', input: 'soon', expected: 'RangeError' },
];

/** It really runs the code, so an edit by hand changes its verdict. */
export async function evaluate(): Promise<string> {
  const results = [];
  for (const probe of PROBES) {
    const found = await attempt(probe.input);
    const evidence = `parseDuration("${probe.input}") gives ${found}`;
    const passed = found === probe.expected;
    await show(passed ? 'good' : 'bad', evidence);
    results.push({ ...probe, evidence, passed });
  }
  const failed = results.filter(({ passed }) => !passed);
  const line =
    readFileSync(SOURCE_FILE, 'utf8')
      .split('\n')
      .findIndex((text) => text.includes('parseDuration')) + 1;
  const ruling = `VERDICT: ${failed.length === 0 ? 'SHIP' : `ITERATE scope=local:${SOURCE_FILE},${TEST_FILE}`}`;
  const verdict = [
    ruling,
    `# Verdict — iteration ${given.TRIO_ITERATION}`,
    `attempt: ${given.TRIO_ATTEMPT}`,
    `evaluated: ${given.TRIO_SHA}`,
    '\n## Criteria results',
    ...results.map(
      ({ criterion, passed, evidence }) => `- ${criterion}: ${passed ? 'PASS' : 'FAIL'} — ${evidence}`,
    ),
    '\n## Blocking issues',
    ...failed.map(({ evidence, expected }) => `- ${SOURCE_FILE}:${line} ${evidence}, not ${expected}`),
  ];
  await write('VERDICT.md', verdict.join('\n'));
  await show('speech', ruling);
  const summary = `${ruling} — ${results.length - failed.length} of ${results.length} probes pass`;
  log('evaluator', summary);
  return summary;
}

export async function retire(): Promise<string> {
  const commits = git('log', '--reverse', '--format=commit: %H', '--grep=^slice(').split('\n');
  const verdict = read('VERDICT.md');
  await write('VERDICT.md', `${verdict}\n${commits.filter((line) => !verdict.includes(line)).join('\n')}`);
  const subject = `loop: iteration ${given.TRIO_ITERATION} — SHIP`;
  await commit(subject, given.TRIO_MAILBOX);
  return `Committed "${subject}".`;
}

async function attempt(input: string): Promise<string> {
  try {
    const { parseDuration } = await import(pathToFileURL(resolve(SOURCE_FILE)).href);
    return String(parseDuration(input));
  } catch (error) {
    return error instanceof Error ? error.name : String(error);
  }
}
