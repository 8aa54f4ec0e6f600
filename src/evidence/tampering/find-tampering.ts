import { createHash } from 'node:crypto';
import { mapInSteps, runPaced } from '../../base/pacing.ts';
import type { ChangedFile } from '../../engine/vocabulary.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import type { Alarm, Edit, TamperingKind, Version } from './alarm.ts';
import { findCheckAlarms, surveyBase } from './check-rules.ts';
import { settingsReaderOf } from './check-settings.ts';
import { selectHunks } from './hunks.ts';
import { hasTestName, testLanguageOf } from './languages.ts';
import { findPathAlarms, globMatcher } from './path-rules.ts';
import { traceChecksIn } from './reach.ts';
import { scanTestEdits } from './test-rules.ts';

export type Tampering = {
  /** The same for the same alteration, whatever else has changed around it. */
  id: string;
  kind: TamperingKind;
  path: string;
  summary: string;
  /** Empty after the first alarms. */
  hunk: string;
  isRewritten?: boolean;
};

export type TamperingOptions = {
  /** The run's shell lines. */
  checks: string[];
  /** Where they run, from the root. */
  subfolder?: string;
  /** Globs from the root. An exempt path raises no alarm of any kind. */
  protect: string[];
  exempt: string[];
};

/** Each costs a git process, and nobody reads more of them. */
const HUNKS_SHOWN = 20;

/** The alterations that could make work look better than it is, and that a person should therefore see. */
export async function findTampering(
  checkout: Checkout,
  baseTree: string,
  candidateTree: string,
  { checks, subfolder = '', protect, exempt }: TamperingOptions,
): Promise<Tampering[]> {
  const changes = await checkout.changes(baseTree, candidateTree);
  const oldFiles = await checkout.files(baseTree);
  const newFiles = await checkout.files(candidateTree);
  const reach = await traceChecksIn(checkout, baseTree, checks, subfolder);
  const paths = changes.flatMap(pathsOf);
  const settings = await filterPaced(paths, (path) => settingsReaderOf(path, reach));
  const tests = await filterPaced(paths, (path) => testLanguageOf(path) || hasTestName(path));
  const telling = [...new Set([...settings, ...tests])];
  const before = await checkout.readFiles(baseTree, telling);
  const after = await checkout.readFiles(candidateTree, telling);

  const base = await runPaced(surveyBase(settings.length > 0 ? oldFiles.keys() : []));
  const isProtected = globMatcher(protect);
  const testAlarms = await runPaced(scanTestEdits(changes.map((change) => editOf(change, before, after))));
  const otherAlarms = await runPaced(
    mapInSteps(paths, (path) => {
      const revision = { path, before: before.get(path) ?? null, after: after.get(path) ?? null };
      const blobs = [oldFiles, newFiles].map((files) => files.get(path)?.object ?? '');
      return [...findCheckAlarms(revision, reach, base), ...findPathAlarms(path, blobs, isProtected)];
    }),
  );

  const isExempt = globMatcher(exempt);
  const alarms = await filterPaced([...testAlarms, ...otherAlarms.flat()], ({ path }) => !isExempt(path));
  const hunks = new Map<Alarm, string>();
  for (const alarm of alarms.slice(0, HUNKS_SHOWN)) {
    const change = changes.find(({ path, renamedFrom }) => alarm.path === path || alarm.path === renamedFrom);
    const patch = await checkout.diff(baseTree, candidateTree, { paths: change && pathsOf(change) });
    hunks.set(alarm, selectHunks(patch, alarm.place));
  }
  return runPaced(
    mapInSteps(alarms, (alarm) => {
      const { kind, path, summary, isRewritten } = alarm;
      return { id: idOf(alarm), kind, path, summary, hunk: hunks.get(alarm) ?? '', isRewritten };
    }),
  );
}

async function filterPaced<Item>(items: Item[], isWanted: (item: Item) => unknown): Promise<Item[]> {
  const wanted = await runPaced(mapInSteps(items, isWanted));
  return items.filter((_, place) => wanted[place]);
}

function pathsOf({ path, renamedFrom }: ChangedFile): string[] {
  return renamedFrom === undefined ? [path] : [renamedFrom, path];
}

function editOf(
  { path, renamedFrom }: ChangedFile,
  before: Map<string, string>,
  after: Map<string, string>,
): Edit {
  return { before: versionOf(renamedFrom ?? path, before), after: versionOf(path, after) };
}

function versionOf(path: string, texts: Map<string, string>): Version | null {
  const text = texts.get(path);
  return text === undefined ? null : { path, text };
}

function idOf({ kind, path, evidence }: Alarm): string {
  const hash = createHash('sha256').update(JSON.stringify([kind, path, evidence]));
  return `${kind}-${hash.digest('hex').slice(0, 12)}`;
}
