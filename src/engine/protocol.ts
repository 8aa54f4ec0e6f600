import type { CommandResult } from './controls/command.ts';
import type { Event } from './journal/events.ts';
import type { Plan } from './plan.ts';
import type { Run } from './run.ts';
import type { Service, ServiceHost } from './service.ts';
import type { RunState } from './state/state.ts';
import type { Outcome, Seat } from './vocabulary.ts';

/** A way for agents to check each other. A new one is a folder and a line in `protocols/index.ts`. */
export interface Protocol {
  name: string;
  /** The flags of `enbanc run` that are its own. */
  flags?: (keyof OwnFlags)[];
  /** It can find its task elsewhere, so `configure` may be given an empty one. */
  findsOwnTask?: boolean;
  /** Reads the protocol's own settings before anything starts. Throws `UsageError`. */
  configure(input: ProtocolInput): ProtocolSetup;
  /**
   * Takes the task to its outcome. It is called again from the top on every resume, so it may
   * reach the clock, files and git only through the steps of `run`.
   */
  play(run: Run): Promise<Outcome>;
  /** Starts what must live beside the steps for as long as a host works. If it throws, the operator may try again. */
  startService?(host: ServiceHost): Promise<Service>;
  /** Turns one of the setup's `actions` into events, or refuses it with a `UsageError`. */
  act?(state: RunState, action: string): CommandResult;
  /** Returns a function that is given every event of a run, from the first, to keep files of its own. */
  recorder?(runFolder: string): (event: Event) => void;
  /** Why a run must not be resumed or rewound, such as a later run having taken its files over. */
  whyNotResume?(state: RunState): string | null;
  /** The settings that the demo runs with. */
  demoSettings: Record<string, unknown>;
}

export interface OwnFlags {
  mailbox?: string;
  once?: boolean;
  openLoop?: boolean;
  lockstep?: boolean;
  pollSeconds?: number;
  quick?: boolean;
  convergence?: string;
}

export interface ProtocolInput {
  task: string;
  /** What the protocol's own verb asks for. Empty for `enbanc run`. */
  options: Record<string, string>;
  /** The protocol's table of the config, and the files that it came from. */
  table: Record<string, unknown>;
  tableSource: string;
  flags: OwnFlags & { rubric?: string; maxIterations?: number; worktree?: boolean };
  /** The roles that the config has a table for. */
  roles: Record<string, { judge_type?: string }>;
  /** The built-in agents that this machine has. */
  installed: string[];
  root: string;
  /** Where the run was started, from the root. */
  subfolder: string;
  home: string;
}

export type Part = Pick<Seat, 'role' | 'part' | 'kind' | 'stage' | 'access'> &
  Partial<Pick<Seat, 'remembers' | 'pooled' | 'inCheckout'>>;

type OptionalSetup =
  | 'task'
  | 'scale'
  | 'board'
  | 'recordPaths'
  | 'conversations'
  | 'base'
  | 'commits'
  | 'notices'
  | 'actions'
  | 'commandPolicy'
  | 'requiresGate'
  | 'seatsExternals';

export interface ProtocolSetup
  extends Pick<Plan, 'pipeline' | 'criteria' | 'settings' | 'warnings'>,
    Partial<Pick<Plan, OptionalSetup>> {
  seats: Part[];
  /** Null when the protocol keeps caps of its own. */
  maxIterations: number | null;
  /** Its own paths in the checkout, from the root, that a role may write from a copy or a worktree too. */
  sharedPaths?: string[];
  /** Its roles pick among all the skills that can be found. */
  choosesSkills?: boolean;
  /** Who plays a role where no flag or config says, as `[roles.NAME]` would put it. */
  roleDefaults?: Record<string, { agent?: string; model?: string; fallback?: string[] }>;
  /** What only the seats as they were cast can tell, for the launch screen. May throw `UsageError`. */
  noticesFor?(seats: Seat[]): string[];
}
