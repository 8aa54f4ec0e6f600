import { spawnSync } from 'node:child_process';
import type { ProcessEntry, ProcessTable } from './entry.ts';

/** For systems without `/proc`, such as macOS. */
export const psTable: ProcessTable = { readProcess, listProcesses, withVariable };

const COLUMNS = ['pid=', 'ppid=', 'pgid=', 'stat=', 'lstart='].flatMap((column) => ['-o', column]);
const SHOW_ENVIRONMENT = process.platform === 'darwin' ? '-E' : 'e';

function readProcess(pid: number): ProcessEntry | null {
  return ps([...COLUMNS, '-p', String(pid)]).flatMap(parseRow)[0] ?? null;
}

function listProcesses(): ProcessEntry[] {
  return ps([...COLUMNS, '-A']).flatMap(parseRow);
}

function withVariable(name: string, candidates: ProcessEntry[]): ProcessEntry[] {
  const rows = ps([SHOW_ENVIRONMENT, '-A', '-ww', '-o', 'pid=', '-o', 'command=']);
  const pids = rows.filter((row) => row.includes(` ${name}=`)).map((row) => Number.parseInt(row, 10));
  return candidates.filter(({ pid }) => pids.includes(pid));
}

function parseRow(row: string): ProcessEntry[] {
  const [pid, parent, group, state, ...date] = row.trim().split(/\s+/);
  if (!state || state.startsWith('Z')) return [];
  const started = date.join(' ');
  const birthOrder = Date.parse(`${started} UTC`);
  return [{ pid: Number(pid), started, birthOrder, parent: Number(parent), leader: Number(group) }];
}

function ps(args: string[]): string[] {
  // A start time must read the same whatever the caller's locale and zone.
  const env = { PATH: '/bin:/usr/bin', LC_ALL: 'C', TZ: 'UTC' };
  const { stdout } = spawnSync('ps', args, { env, encoding: 'utf8', maxBuffer: 256 * 1024 * 1024 });
  return stdout?.split('\n') ?? [];
}
