import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readJournal } from '../../../src/engine/journal/file.ts';
import { fold } from '../../../src/engine/state/fold/index.ts';
import { openRunStore } from '../../../src/runs/checkout.ts';
import { migrationOf } from '../../../src/runs/migration/migrate.ts';
import { RunRecords } from '../../../src/runs/records.ts';
import { makeFolder, makeRepository, openFolder } from '../../support/repository.ts';

const { events } = readJournal(join(import.meta.dirname, '../../journals/v1/triad.jsonl'));
const indexOf = (key) => events.findIndex((event) => event.key === key);
const migratedAfter = (key, ...more) => migrationOf(fold([...events.slice(0, indexOf(key) + 1), ...more]));

test('a run of version 1 that waits at the human gate gets its files noted, and one in mid-cycle does not', () => {
  const { tree } = events[indexOf('own/2/closed')].result.end;
  expect(migratedAfter('own/cycle-1/human-gate').slice(1)).toEqual([{ type: 'files.noted', tree }]);
  expect(migratedAfter('own/2/before-close').slice(1)).toEqual([]);
});

test('the question about files that keep changing keeps its answer', () => {
  const last = events[indexOf('own/2/commits')];
  const answered = {
    ...last,
    seq: last.seq + 1,
    key: 'own/2/unsettled',
    result: { choice: 'retry', text: null },
  };
  expect(migratedAfter('own/2/commits', answered)[0].keys['own/2/unsettled']).toBe('own/2/ask:unsettled');
});

test('a tree that version 1 kept under no ref, as it did at a close, comes along into the run’s store', async () => {
  const repository = makeRepository({ 'README.md': '# Sample\n' });
  repository.write({ 'plan.md': 'Closed\n' });
  repository.git('add', '--all');
  const tree = repository.git('write-tree');
  repository.git('reset', '--quiet', '--hard');
  const home = openFolder(makeFolder());
  home.write({ 'runs/old/journal.jsonl': `${JSON.stringify({ v: 1, tree, pruned: '1'.repeat(40) })}\n` });

  const plan = { repository: { root: repository.dir } };
  const store = await openRunStore(new RunRecords(join(home.dir, 'runs/old')), plan);
  expect(await store.git.text(['show', `${tree}:plan.md`])).toBe('Closed');
});
