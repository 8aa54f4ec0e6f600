import { createHash } from 'node:crypto';
import type { ChangedFile } from '../../engine/vocabulary.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import type { Alarm, Edit, TamperingKind, Version } from './alarm.ts';
import { findCheckAlarms } from './check-rules.ts';
import { settingsReaderOf } from './check-settings.ts';
import { selectHunks } from './hunks.ts';
import { hasTestName, testLanguageOf } from './languages.ts';
import { findPathAlarms, globMatcher } from './path-rules.ts';
import { traceChecks } from './reach.ts';
import { findTestAlarms } from './test-rules.ts';

export type Tampering = {
  /** The same for the same alteration, whatever else has changed around it. */
  id: string;
  kind: TamperingKind;
  path: string;
  summary: string;
  hunk: string;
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
  const reach = await traceChecks(checks, subfolder, async (path) =>
    oldFiles.has(path) ? checkout.readFile(baseTree, path) : null,
  );
  const paths = changes.flatMap(pathsOf);
  const telling = paths.filter(
    (path) => testLanguageOf(path) || hasTestName(path) || settingsReaderOf(path, reach),
  );
  const before = await checkout.readFiles(baseTree, telling);
  const after = await checkout.readFiles(candidateTree, telling);

  const basePaths = [...oldFiles.keys()];
  const isProtected = globMatcher(protect);
  const alarms = findTestAlarms(changes.map((change) => editOf(change, before, after)));
  for (const path of paths) {
    const revision = { path, before: before.get(path) ?? null, after: after.get(path) ?? null };
    alarms.push(...findCheckAlarms(revision, reach, basePaths));
    const blobs = [oldFiles, newFiles].map((files) => files.get(path)?.object ?? '');
    alarms.push(...findPathAlarms(path, blobs, isProtected));
  }

  const isExempt = globMatcher(exempt);
  const tamperings: Tampering[] = [];
  for (const alarm of alarms.filter(({ path }) => !isExempt(path))) {
    const { kind, path, summary, place } = alarm;
    const shown = changes.map(pathsOf).find((both) => both.includes(path));
    const patch = await checkout.diff(baseTree, candidateTree, { paths: shown });
    tamperings.push({ id: idOf(alarm), kind, path, summary, hunk: selectHunks(patch, place) });
  }
  return tamperings;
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
