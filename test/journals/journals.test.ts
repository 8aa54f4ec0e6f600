import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { builtInNamed, builtIns } from '../../src/api/built-in.ts';
import { drive } from '../../src/engine/driver.ts';
import { JOURNAL_VERSION } from '../../src/engine/journal/events.ts';
import { readJournal } from '../../src/engine/journal/file.ts';
import { RunLog } from '../../src/engine/journal/run-log.ts';
import { judgedTree } from '../../src/engine/state/queries.ts';
import { migrationOf } from '../../src/runs/migration/migrate.ts';
import { makeProject, readLines } from '../support/project.ts';
import { makeFolder } from '../support/repository.ts';
import { faultsOnResuming } from './resuming.ts';

// These are what releases have stored. When one fails, write a migration: never change the journal.
const JOURNALS = readdirSync(import.meta.dirname, { recursive: true }).filter((name) =>
  name.endsWith('.jsonl'),
);

test('each protocol has a journal of the present version', () => {
  const wanted = builtIns.map(({ name }) => `v${JOURNAL_VERSION}/${name}.jsonl`);
  expect(JOURNALS).toEqual(expect.arrayContaining(wanted));
});

describe.each(JOURNALS)('%s', (name) => {
  const path = join(import.meta.dirname, name);
  const events = readLines(path);
  const [{ run }] = events;

  test('opens whole in every command that reads it, and is left as it is', async () => {
    const project = makeProject();
    const stored = join(project.home, 'runs', run, 'journal.jsonl');
    mkdirSync(join(stored, '..'), { recursive: true });
    writeFileSync(stored, readFileSync(path));
    const status = JSON.parse(readFileSync(path.replace(/jsonl$/, 'status.json'), 'utf8'));

    const logs = await project.enbanc('logs', run, '--json');
    expect(logs.stdout.split('\n').map((line) => JSON.parse(line))).toMatchObject(events);
    expect(await project.json('status', run)).toMatchObject(status);
    expect((await project.enbanc('report', run)).stdout).toContain(status.outcome);
    await project.open(['replay', run, '--speed', '64']).sees(status.outcome);
    expect(readFileSync(stored)).toEqual(readFileSync(path));
  });

  test('cut off after any event, is resumed along the path that it took', async () => {
    expect(await faultsOnResuming(readJournal(path).events)).toEqual([]);
  });

  test('cut off before its end, is resumed to the same outcome with no step done again', async () => {
    const { type, outcome, tree } = events.at(-1);
    const cut = join(makeFolder(), 'journal.jsonl');
    writeFileSync(cut, readFileSync(path, 'utf8').replace(/.*\n$/, ''));
    const log = new RunLog(cut, readJournal(cut));

    log.record(...migrationOf(log.state));
    // With no agents and next to no workspace, any step that runs again raises a question.
    await drive(log, {
      protocol: builtInNamed,
      workspace: {
        currentTree: async () => tree ?? judgedTree(log.state),
        changes: async () => [],
        rescueIgnored: async () => [],
        deliver: async () => {},
        warmCopies() {},
      },
      startService: async () => {},
      audience: () => 'headless',
      onAudienceChange() {},
    });
    log.close();

    const added = readLines(cut).slice(events.length - 1);
    const besideSteps = ['board.shown', 'pipeline.shown', 'document.shown', 'journal.migrated'];
    expect(added.filter((event) => !besideSteps.includes(event.type))).toMatchObject([{ type, outcome }]);
  });
});
