import { type Candidate, type Run, repo, unstable } from 'enbanc';
import { recordPaths } from './ops/folder.ts';
import type { Disposition, Task } from './replies.ts';
import type { LaneResults } from './rules/convergence.ts';
import type { Lease } from './rules/lease.ts';
import { type Settings, settingsSchema } from './settings.ts';

/** All that the supervisor knows of a sprint. It is built from the results of steps, so a resume builds it again. */
export interface Sprint {
  run: Pick<Run, 'id' | 'task' | 'checks'>;
  settings: Settings;
  /** Whether a path is one of the supervisor's own files. */
  isRecord(path: string): boolean;
  /** Orders the checkpoints of parallel tasks, which all rewrite the same files. */
  writing: unstable.Queue;
  date: string;
  phase: string;
  isOver: boolean;
  branches: Branches;
  /** The operator lets a builder's own agent and model review it, where there is no other. */
  maySelfReview: boolean;
  /** The files that the checks write, and git does not track. They are never committed. */
  generated: string[];

  /** The user's own guides, and what earlier sprints learned. */
  guides: string[];
  lessons: string;
  architecture: string;
  contracts: string;

  /** The merged tasks, and then those of the latest plan. */
  tasks: { task: Task; wave: number }[];
  leases: Map<string, Lease>;
  /** Work that was never merged, and where it is kept. */
  unmerged: { id: string; reason: string; kept: string }[];
  /** The agent and model that each lane was last seated with. */
  lanePlayers: Map<string, string>;
  cycles: Cycle[];
}

/** A branch, and the commit at which the supervisor last saw it. */
export interface Branch {
  branch: string;
  tip: string;
}

export interface Branches {
  /** The branch that the run began on, if any, and its commit. */
  origin: string | null;
  start: string;
  integration: Branch;
  /** The default branch. */
  target: Branch | null;
  /** The commits that the sprint has made. */
  own: string[];
}

/** One review by all the lanes, and what the lead did about its findings. */
export interface Cycle extends LaneResults {
  dispositions: Disposition[];
}

/** Why the work goes back to the lead. */
export interface Rejection {
  explanation: string;
  checks: Candidate['checks'];
  /** The cycle whose findings are to be fixed. */
  cycle: Cycle | null;
}

export function newSprint(run: Run, date: string, branches: Branches): Sprint {
  const settings = settingsSchema.parse(run.settings);
  return {
    run,
    settings,
    isRecord: repo.anyOf(recordPaths(settings.folder)),
    writing: new unstable.Queue(),
    date,
    phase: 'before',
    isOver: false,
    branches,
    maySelfReview: false,
    generated: [],
    guides: [],
    lessons: '',
    architecture: '',
    contracts: '',
    tasks: [],
    leases: new Map(),
    unmerged: [],
    lanePlayers: new Map(),
    cycles: [],
  };
}

/** Whether a change to the path belongs in a commit. */
export function isWork({ isRecord, generated }: Sprint, path: string): boolean {
  return !isRecord(path) && !generated.includes(path);
}

export function mergedIds({ tasks, leases }: Sprint): string[] {
  return tasks.map(({ task }) => task.id).filter((id) => leases.get(id)?.state === 'merged');
}

export function openIds(sprint: Sprint): string[] {
  const merged = mergedIds(sprint);
  return sprint.tasks.map(({ task }) => task.id).filter((id) => !merged.includes(id));
}
