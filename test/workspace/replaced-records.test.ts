import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeRecordFiles } from '../../src/workspace/record-files.ts';
import { editedCopies } from '../../src/workspace/replaced-records.ts';
import { makeFolder, makeRepository } from '../support/repository.ts';

const FILE = 'notes/plan.md';

/** `run` writes each version in turn, is cleaned away, and returns the edits that it had kept. */
function makeProject(files = { 'README.md': '' }) {
  const { dir, write } = makeRepository(files);
  const records = join(makeFolder(), 'runs', 'one');
  const run = async (...versions) => {
    mkdirSync(records, { recursive: true });
    const warnings = [];
    const keeper = { records, warn: (text) => warnings.push(text) };
    for (const text of versions) await writeRecordFiles(dir, ['notes'], { [FILE]: text }, keeper);
    const kept = editedCopies(records, warnings).map((copy) => readFileSync(copy, 'utf8'));
    expect(warnings).toHaveLength(kept.length);
    rmSync(records, { recursive: true });
    return kept;
  };
  return { run, edit: (text) => write({ [FILE]: text }) };
}

test("an earlier run's output is no edit, even after that run was cleaned", async () => {
  const { run } = makeProject();
  await run('First\n');
  expect(await run('Second\n')).toEqual([]);
});

test('a committed version is no edit', async () => {
  expect(await makeProject({ [FILE]: 'From another machine\n' }).run('First\n')).toEqual([]);
});

test.each([['Second\n'], [null]])('an edit between runs is kept when it gives way to %j', async (next) => {
  const { run, edit } = makeProject();
  await run('First\n');
  edit('Mine\n');
  expect(await run(next, 'Third\n')).toEqual(['Mine\n']);
});

test('an edit that runs carry on is kept only when one drops it', async () => {
  const { run, edit } = makeProject();
  edit('Mine\n');
  expect(await run('Mine\n', 'Mine\nFirst\n')).toEqual([]);
  expect(await run('Second\n')).toEqual(['Mine\nFirst\n']);
});
