import { readdirSync, readFileSync } from 'node:fs';
import type { ProcessEntry, ProcessTable } from './entry.ts';

export const procTable: ProcessTable = { readProcess, listProcesses, withVariable };

/** Positions in `/proc/PID/stat`, counted from the field after the program's name. */
const FIELD = { state: 0, parent: 1, session: 3, threads: 17, startTicks: 19 };

/** Start times count from the boot, so they mean nothing without it. */
const bootId = readProcFile('sys/kernel/random/boot_id').trim();

function readProcess(pid: number): ProcessEntry | null {
  const stat = readProcFile(`${pid}/stat`);
  if (stat === '') return null;
  // The name may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const isDead = /[ZX]/.test(fields[FIELD.state] ?? '') && Number(fields[FIELD.threads]) <= 1;
  if (isDead) return null;
  return {
    pid,
    started: `${bootId}/${fields[FIELD.startTicks]}`,
    birthOrder: Number(fields[FIELD.startTicks]),
    parent: Number(fields[FIELD.parent]),
    leader: Number(fields[FIELD.session]),
  };
}

function listProcesses(): ProcessEntry[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return pids.flatMap((pid) => readProcess(pid) ?? []);
}

function withVariable(name: string, candidates: ProcessEntry[]): ProcessEntry[] {
  return candidates.filter(({ pid }) => `\0${readProcFile(`${pid}/environ`)}`.includes(`\0${name}=`));
}

/** Empty for a process that has just gone, or that is another user's. */
function readProcFile(path: string): string {
  try {
    // Only for UTF-8 does Node read a file of unknown size without a new buffer of 64 KB.
    return readFileSync(`/proc/${path}`, 'utf8');
  } catch {
    return '';
  }
}
