import { confirm } from '../../../ui/terminal/ask.ts';
import { listed } from '../../base/quantities.ts';
import { EXIT } from '../../engine/state/status.ts';
import { requireOperator } from '../../host/operator.ts';
import { columns } from '../../reports/columns.ts';
import { jsonLine, oneLine, plain } from '../../reports/plain.ts';
import { findRun, listRuns } from '../../runs/catalog.ts';
import type { Kept } from '../../runs/clean/item.ts';
import { type Listing, listLeftovers } from '../../runs/clean/listing.ts';
import { removeListed } from '../../runs/clean/remove.ts';
import type { RunRecords } from '../../runs/records.ts';

export interface CleanFlags {
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
  all?: boolean;
  run?: string;
}

const SIZE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB'];

export async function clean(flags: CleanFlags): Promise<number> {
  requireOperator();
  const listings: Listing[] = [];
  for (const records of runsToClean(flags)) listings.push(await listLeftovers(records));
  if (!flags.json) console.log(plain(describe(listings).join('\n')));

  if (!(await isApproved(listings, flags))) {
    if (flags.json) console.log(jsonLine(asJson(listings, 'removable')));
    else if (hasRemovals(listings)) {
      console.log('Nothing was removed. `enbanc clean --yes` removes without asking.');
    }
    return 0;
  }
  const outcomes: Listing[] = [];
  for (const listing of listings) outcomes.push(await removeListed(listing));
  console.log(
    flags.json ? jsonLine(asJson(outcomes, 'removed')) : plain(conclude(listings, outcomes).join('\n')),
  );
  return outcomes.some(({ failure }) => failure !== null) ? EXIT.failure : 0;
}

function runsToClean({ run, all }: CleanFlags): RunRecords[] {
  return run === undefined ? listRuns(all ? undefined : process.cwd()) : [findRun(run, process.cwd())];
}

async function isApproved(listings: Listing[], { yes, dryRun, json }: CleanFlags): Promise<boolean> {
  if (dryRun || !hasRemovals(listings)) return false;
  if (yes) return true;
  return !json && confirm(`Remove ${totalSize(listings)}?`);
}

function describe(listings: Listing[]): string[] {
  const kept = listings.flatMap(keptLines);
  const rows = listings.flatMap(({ records, remove }) =>
    remove.map(({ kind, where, bytes, ignored }) => [
      `  ${records.id}`,
      kind,
      bytes === null ? 'unknown' : formatSize(bytes),
      ignored.length > 0 ? `${where}, with the ignored ${oneLine(listed(ignored, 8))}` : where,
    ]),
  );
  return [
    ...(kept.length > 0 ? ['Keeping:', ...kept, ''] : []),
    ...(rows.length > 0 ? ['To remove:', ...columns(rows), ''] : ['Nothing to remove.']),
  ];
}

function keptLines({ records, keep }: Listing): string[] {
  const linesOf = ({ kind, reason, look = [], drop }: Kept): string[] => [
    `    ${kind === 'run' ? 'the run' : kind}: ${oneLine(reason)}`,
    ...look.map((command) => `      look: ${command}`),
    ...(drop ? [`      drop: ${drop}`] : []),
  ];
  return keep.length > 0 ? [`  ${records.id}`, ...keep.flatMap(linesOf)] : [];
}

function conclude(listings: Listing[], outcomes: Listing[]): string[] {
  const spared = outcomes
    .filter(({ remove, failure }, place) => !failure && remove.length < (listings[place]?.remove.length ?? 0))
    .flatMap(keptLines);
  return [
    ...(spared.length > 0 ? ['Changed since it was listed, and kept:', ...spared] : []),
    ...outcomes.flatMap(({ records, failure }) =>
      failure ? [`Removing ${records.id} stopped midway: ${failure}`] : [],
    ),
    hasRemovals(outcomes) ? `Removed ${totalSize(outcomes)}.` : 'Nothing was removed.',
  ];
}

function asJson(listings: Listing[], removals: 'removable' | 'removed'): object {
  const runs = listings.map(({ records, remove, keep, failure }) => ({
    id: records.id,
    removable: [],
    removed: [],
    [removals]: remove,
    kept: keep,
    error: failure,
  }));
  return { v: 1, runs };
}

function hasRemovals(listings: Listing[]): boolean {
  return listings.some(({ remove }) => remove.length > 0);
}

function totalSize(listings: Listing[]): string {
  return formatSize(
    listings.flatMap(({ remove }) => remove).reduce((sum, { bytes }) => sum + (bytes ?? 0), 0),
  );
}

function formatSize(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${SIZE_UNITS[power]}`;
}
