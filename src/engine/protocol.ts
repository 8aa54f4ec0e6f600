import type { Event } from './events.ts';
import type { Plan } from './plan.ts';
import type { Run } from './run.ts';
import type { RunState } from './state.ts';
import type { Outcome, Seat } from './vocabulary.ts';

/** A way for agents to check each other. A new one is a folder and a line in `protocols/index.ts`. */
export interface Protocol {
  name: string;
  /** Reads the protocol's own settings before anything starts. Throws `UsageError`. */
  configure(input: ProtocolInput): ProtocolSetup;
  /**
   * Takes the task to its outcome. It is called again from the top on every resume, so it may
   * reach the clock, files and git only through the steps of `run`.
   */
  play(run: Run): Promise<Outcome>;
  /** Returns a function that is given every event of a run, from the first, to keep files of its own. */
  recorder?(runFolder: string): (event: Event) => void;
  /** Why a run must not be resumed or rewound, such as a later run having taken its files over. */
  whyNotResume?(state: RunState): string | null;
  /** The settings that the demo runs with. */
  demoSettings: Record<string, unknown>;
}

export interface ProtocolInput {
  task: string;
  /** What the protocol's own verb asks for. Empty for `enbanc run`. */
  options: Record<string, string>;
  /** The protocol's table of the config, and the files that it came from. */
  table: Record<string, unknown>;
  tableSource: string;
  flags: { rubric?: string; maxIterations?: number; worktree?: boolean };
  /** The roles that the config has a table for. */
  roles: Record<string, { judge_type?: string }>;
  root: string;
  home: string;
}

export type Part = Pick<Seat, 'role' | 'part' | 'kind' | 'stage' | 'access'> &
  Partial<Pick<Seat, 'remembers'>>;

export interface ProtocolSetup
  extends Pick<Plan, 'pipeline' | 'criteria' | 'settings' | 'warnings'>,
    Partial<Pick<Plan, 'task' | 'scale' | 'board' | 'recordPaths' | 'conversations' | 'base'>> {
  seats: Part[];
  /** Null when the protocol keeps caps of its own. */
  maxIterations: number | null;
  /** Its roles pick among all the skills that can be found. */
  choosesSkills?: boolean;
}
