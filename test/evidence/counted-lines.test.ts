import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { withVerboseGo } from '../../src/evidence/counts/verbose-go.ts';
import { RunShell } from '../../src/host/workspace/shell.ts';
import { RunRecords } from '../../src/runs/records.ts';
import { makeFolder, makeRepository, openFolder } from '../support/repository.ts';

const REPORT = `<?xml version="1.0"?>
<testsuite name="SumsTest" tests="3" time="0.1" timestamp="2026-01-01T10:00:00">
  <testcase classname="SumsTest" name="small"/>
  <testcase classname="SumsTest" name="large"><failure message="wrong"/></testcase>
  <testcase classname="SumsTest" name="later"><skipped/></testcase>
</testsuite>`;
const REPORTED = { runners: ['JUnit XML'], ran: 2, failures: 1, failed: ['SumsTest > large'] };

/** The files are an hour old. */
function makeProject(files) {
  const { dir: root, write } = makeRepository();
  write(files);
  const earlier = Date.now() / 1000 - 3600;
  for (const path of Object.keys(files)) utimesSync(join(root, path), earlier, earlier);
  const plan = { repository: { root }, timeouts: { checkMs: 60_000 } };
  const shell = new RunShell(new RunRecords(join(makeFolder(), 'runs', 'one')), plan);
  return (command, count) => shell.run({ command, root, count, signal: new AbortController().signal });
}

test('node:test and unittest are counted as they run, though the log loses their reports', async () => {
  const run = makeProject({
    'a.test.js': "const test = require('node:test'); test('small', () => {}); test('large', () => gone());",
    'early.test.js': 'process.exit(0);',
    'test_a.py': 'import unittest\nclass Sums(unittest.TestCase):\n  def test_small(self): pass\n',
  });
  const flood = 'head -c 3000000 /dev/zero | tr "\\0" x; echo';
  const { tests, log } = await run(`${flood}; node --test; python3 -m unittest; ${flood}`, 'output');
  expect(readFileSync(log, 'utf8').includes('Ran 1 test')).toBe(false);
  expect(tests).toEqual({
    runners: ['node:test', 'unittest'],
    ran: 3,
    failures: 1,
    failed: ['a.test.js > large'],
  });
});

test('a line is counted only when that is asked for', async () => {
  const result = await makeProject({})('echo 1..1; echo ok 1; echo "$GOENV$GOFLAGS"');
  expect(result).not.toHaveProperty('tests');
  expect(result.output.trim()).toBe(
    `1..1\nok 1\n${process.env.GOENV ?? ''}${process.env.GOFLAGS ?? ''}`.trim(),
  );
});

test('the JUnit files that a check wrote count once, and only where the output gave no count', async () => {
  const run = makeProject({ '.gitignore': 'out/', 'old.xml': REPORT, 'pom.xml': '<project/>' });
  const command = 'mkdir -p out; cp old.xml out/a.xml; cp old.xml out/copy.xml; touch pom.xml';
  expect((await run(command, 'output-and-files')).tests).toEqual(REPORTED);
  expect((await run(command, 'output')).tests).toBeUndefined();
  expect((await run(`${command}; echo 1..0`, 'output-and-files')).tests).toMatchObject({ ran: 0 });
});

test('old reports, dependencies and copied fixtures do not count', async () => {
  const run = makeProject({ 'old.xml': REPORT });
  const command = 'for to in node_modules/a target/test-classes; do mkdir -p $to; cp old.xml $to; done';
  expect((await run(command, 'output-and-files')).tests).toBeUndefined();
});

test('old reports count for the task that Gradle did not need to run again', async () => {
  const run = makeProject({
    'app/build/test-results/test/a.xml': REPORT,
    'app/build/test-results/slowTest/a.xml': REPORT.replaceAll('Sums', 'Slow'),
    'lib/build/test-results/test/a.xml': REPORT.replaceAll('Sums', 'Other'),
  });
  const command = 'echo "> Task :lib:compileJava UP-TO-DATE"; echo "> Task :app:test FROM-CACHE"';
  expect((await run(command, 'output-and-files')).tests).toEqual(REPORTED);
});

test('Go is made verbose through a copy of the user’s settings', () => {
  const { dir, write } = openFolder(makeFolder());
  write({ env: 'GOFLAGS=-tags=slow\nGOPROXY=off\n' });
  const env = withVerboseGo({ GOENV: join(dir, 'env') }, join(dir, 'private'));
  expect(env.GOFLAGS).toBeUndefined();
  expect(readFileSync(env.GOENV, 'utf8').trim().split(/\n+/)).toEqual([
    'GOPROXY=off',
    'GOFLAGS=-test.v -tags=slow',
  ]);
});

test('a GOFLAGS variable keeps its flags, and the last word', () => {
  expect(withVerboseGo({ GOFLAGS: '-tags=slow' }, makeFolder())).toEqual({ GOFLAGS: '-v -tags=slow' });
});

test('the copy of Go’s settings does not stay among the records', async () => {
  const { log } = await makeProject({})('true', 'output');
  expect(existsSync(join(dirname(log), 'go'))).toBe(false);
});
