import { prose, UsageError } from 'enbanc';
import { type Criterion, criteriaIn } from './criteria.ts';
import type { Mailbox } from './folder.ts';
import { type Liveness, livenessOf } from './liveness.ts';
import { type LogEntry, parseLog } from './log.ts';
import { parsePlan, type Slice } from './plan.ts';
import type { Problem } from './problem.ts';
import { type Fault, parseQueue, type Queue } from './queue.ts';
import { parseRepairs, parseState } from './state.ts';
import {
  apparentWord,
  isSameCommit,
  parseVerdict,
  splitVerdict,
  type Verdict,
  type VerdictLine,
} from './verdict.ts';

const REQUIRED_FILES = ['GOAL.md', 'STATE.md', 'PLAN.md', 'REPORT.md', 'VERDICT.md', 'LOG.md'];

/** A mailbox at a glance. The names are those of `enbanc trio status --json`. */
export interface Survey {
  mailbox: string;
  schema: 'v1' | 'legacy' | 'unknown';
  mode: 'lockstep' | 'open-loop';
  mission: string | null;
  status: string | null;
  phase: string | null;
  iteration: number | null;
  max_iterations: number | null;
  repairs: number;
  verdict: VerdictLine['word'] | null;
  /** What a verdict seems to say, even where it does not parse. Nothing is routed on it. */
  apparent_verdict: string | null;
  scope: VerdictLine['scope'];
  paths: string[];
  criteria: Criterion[];
  human_check: string | null;
  slices: (Slice & { state: SliceState })[];
  faults: Fault[];
  log: LogEntry[];
  liveness: Liveness;
  problems: Problem[];
}

/** Reads a mailbox, however partial. `committed` names the slices that are known to have a commit. */
export function survey(mailbox: Mailbox, committed: string[] = []): Survey {
  const problems: Problem[] = [];
  const texts = new Map<string, string | null>();
  for (const file of [...REQUIRED_FILES, 'QUEUE.md', '.repairs']) {
    try {
      texts.set(file, mailbox.find(file));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      problems.push({ file, line: null, message: prose.errorMessage(error) });
    }
  }
  const read = (file: string): string => texts.get(file) ?? '';
  const has = (file: string): boolean => typeof texts.get(file) === 'string';

  const state = parseState(read('STATE.md'));
  const plan = parsePlan(read('PLAN.md'));
  const queue = has('QUEUE.md') ? parseQueue(read('QUEUE.md')) : null;
  const verdict = parseVerdict(read('VERDICT.md'), queue !== null);
  const { ruling } = verdict;
  problems.push(...state.problems, ...plan.problems, ...(queue?.problems ?? []));
  if (verdict.problem) problems.push(verdict.problem);
  if (state.schema === 'v1') problems.push(...gaps(texts, state.missing));

  return {
    mailbox: mailbox.folder,
    schema: has('STATE.md') ? state.schema : 'unknown',
    mode: queue ? 'open-loop' : 'lockstep',
    mission: state.mission,
    status: state.status,
    phase: state.phase,
    iteration: state.iteration,
    max_iterations: state.maxIterations,
    repairs: parseRepairs(read('.repairs')),
    verdict: ruling?.word ?? null,
    apparent_verdict: ruling?.word ?? apparentWord(read('VERDICT.md')),
    scope: ruling?.scope ?? null,
    paths: ruling?.paths ?? [],
    criteria: criteriaIn(splitVerdict(read('VERDICT.md')).head),
    human_check: ruling?.word === 'NEEDS_HUMAN' ? verdict.humanCheck : null,
    slices: (plan.slices ?? []).map((slice) => ({
      ...slice,
      state: sliceState(slice, { queue, verdict, hasCommit: committed.includes(slice.id) }),
    })),
    faults: queue?.faults ?? [],
    log: parseLog(read('LOG.md')),
    liveness: livenessOf(mailbox),
    problems,
  };
}

/** The files and keys that are missing from a mailbox of schema 1. Older mailboxes do not need them. */
function gaps(texts: Map<string, string | null>, missingKeys: string[]): Problem[] {
  const problem = (file: string, message: string): Problem => ({ file, line: null, message });
  return [
    ...REQUIRED_FILES.filter((file) => texts.get(file) === null).map((file) =>
      problem(file, 'the file is missing.'),
    ),
    ...missingKeys.map((key) => problem('STATE.md', `the key ${key} is missing.`)),
    ...(texts.get('LOG.md')?.trim() === '' ? [problem('LOG.md', 'the file is empty.')] : []),
  ];
}

export type SliceState = 'planned' | 'building' | 'retired' | 'faulted' | 'repairing' | 'shipped';

interface Evidence {
  /** Null in lockstep, where a complete slice waits for the verdict on the whole. */
  queue: Queue | null;
  verdict: Verdict;
  hasCommit: boolean;
}

export function sliceState({ id, status }: Slice, { queue, verdict, hasCommit }: Evidence): SliceState {
  const unfinished = status === 'planned' && !hasCommit ? 'planned' : 'building';
  if (!queue && verdict.ruling?.word === 'SHIP' && (hasCommit || status !== 'planned')) return 'shipped';
  if (!queue) return status === 'complete' ? 'retired' : unfinished;

  const statuses = queue.faults.filter(({ slice }) => slice === id).map((fault) => fault.status);
  if (statuses.includes('open')) return 'faulted';
  if (statuses.includes('taken')) return 'repairing';
  const entry = queue.latest.find(({ slice }) => slice === id);
  if (!entry) return unfinished;
  const grade = verdict.grades.findLast(({ slice, sha }) => slice === id && isSameCommit(sha, entry.sha));
  if (!grade) return 'retired';
  return grade.word === 'SHIP' ? 'shipped' : 'faulted';
}
