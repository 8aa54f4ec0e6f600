import { prose } from 'enbanc';
import type { Mailbox } from './folder.ts';
import { linesOf } from './markdown.ts';

export const LOG_HEADING = '# Trio loop log';
const LONGEST_TEXT = 400;
const ENTRY = /^[-*]\s*iter(?:ation)?(?![a-z])\s*(.*)$/i;
const DATED = /^(?:[-*]\s*)?\d{4}-\d\d-\d\d[^|]*\|([^|]*)\|\s*iter(?:ation)?\s*(\d+)\s*\|(.*)$/i;
const TIMING = /\s*\|\s*(started_at|ended_at|duration_sec)\s*:\s*([^|\s]*)$/i;

export interface LogEntry {
  line: number;
  iteration: number | null;
  /** In lower case. */
  role: string | null;
  text: string;
  /** What an evaluator's line says of its verdict. */
  verdict: string | null;
  scope: string | null;
  started_at?: string;
  ended_at?: string;
  duration_sec?: string;
}

/** One entry for each line that names an iteration, however it goes on. Other lines are free text. */
export function parseLog(log: string): LogEntry[] {
  return linesOf(log).flatMap(({ number, text }) => {
    const parts = partsOf(text.trim());
    if (!parts) return [];
    const [iteration = '', role = '', ...rest] = parts;
    const digits = /\d+/.exec(iteration)?.[0];
    const body = withTimings((parts.length > 2 ? rest.join('|') : (parts.at(-1) ?? '')).trim());
    const [, verdict, scope] = /^VERDICT\s*:\s*(\w+)(?:\s+scope=(\S+))?/i.exec(body.text) ?? [];
    return {
      line: number,
      iteration: digits ? Number(digits) : null,
      role: (parts.length > 2 && role.trim().toLowerCase()) || null,
      ...body,
      verdict: verdict?.toUpperCase() ?? null,
      scope: scope?.replace(/^(design|local)/i, (kind) => kind.toLowerCase()) ?? null,
    };
  });
}

/** Adds a line unless it is there, so that a step which runs twice logs once. */
export function appendLog(mailbox: Mailbox, iteration: number, role: string, text: string): void {
  const line = `- iter ${iteration} | ${role} | ${prose.oneLine(text).slice(0, LONGEST_TEXT).trimEnd()}`;
  if (!mailbox.read('LOG.md').split('\n').includes(line)) mailbox.append('LOG.md', line);
}

/**
 * The log as it should be after a turn: all that it held before, then what is new. No line is lost if a role
 * replaced the file, and none is repeated if a turn ran twice.
 */
export function mendLog(before: string, after: string): { log: string; added: string } {
  const kept = before.trimEnd();
  const isAppended = after.startsWith(kept);
  const old = new Set(isAppended ? [] : kept.split('\n'));
  const lines = (isAppended ? after.slice(kept.length) : after).split('\n');
  const fresh = lines.filter((line) => line.trim() !== '' && !old.has(line));
  const added = [...new Set(fresh)];
  const isSound = isAppended && added.length === fresh.length;
  return { log: isSound ? after : `${[kept, ...added].join('\n')}\n`, added: added.join('\n') };
}

function partsOf(line: string): string[] | null {
  const [, role, iteration = '', text = ''] = DATED.exec(line) ?? [];
  if (role !== undefined) return [iteration, role, text];
  return ENTRY.exec(line)?.[1]?.split('|') ?? null;
}

function withTimings(text: string): { text: string } {
  const found = TIMING.exec(text);
  if (!found) return { text };
  return { ...withTimings(text.slice(0, found.index)), [String(found[1]).toLowerCase()]: found[2] };
}
