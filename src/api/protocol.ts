import type * as z from 'zod';
import type { CommandResult } from '../engine/controls/command.ts';
import type { Event } from '../engine/journal/events.ts';
import type { Jury, PlannedTask } from '../engine/plan.ts';
import type { Ending, Run } from '../engine/run.ts';
import type { Service, ServiceHost } from '../engine/service.ts';
import type { RunState } from '../engine/state/state.ts';
import type { Base, Conversation, Criterion, Seat } from '../engine/vocabulary.ts';
import type { Verb } from './verb.ts';

/** Declares a protocol. Make it the default export of `.enbanc/protocols/NAME.ts`, and run it with `--protocol NAME`. */
export function defineProtocol<
  Role extends string = string,
  Options extends z.ZodObject = z.ZodObject<Record<never, never>>,
  Settings = unknown,
>(protocol: Protocol<Role, Options, Settings>): Protocol<Role, Options, Settings> {
  return protocol;
}

/** A way for agents to check each other. What does not depend on the project may be declared here in place of in `prepare`. */
export interface Protocol<
  Role extends string = string,
  Options extends z.ZodObject = z.ZodObject,
  Settings = unknown,
> extends Declarations {
  /** The version of this API. */
  api: 1;
  /** A user's protocol goes by the name of its file, so that a copy is another protocol. */
  name: string;
  /** One line for someone who has to choose. */
  summary: string;
  /** The keys of its table in `enbanc.toml`. One that holds text, a number or a boolean is also a flag if it has `.describe()`. */
  options?: Options;
  /** More keys for a role's table in `enbanc.toml`. */
  roleOptions?: z.ZodObject;
  /** In the order in which they work. `prepare` may give others. */
  roles?: Record<Role, RoleSpec>;
  /** It judges a change that exists, which `enbanc review` chooses. By default, that is all that differs from the default branch. */
  reviews?: boolean;
  /** It has no table in the config, and reads that of the protocol of this name. */
  configuredAs?: string;
  /** `enbanc run` with this flag of its own, and no `--protocol`, means this protocol. Only for a built-in. */
  chosenBy?: string;
  /** `--max-iterations`, and the flags that it does not declare, are for the protocols that it calls. */
  forwardsFlags?: boolean;
  /** It can find its task elsewhere, so `prepare` may be given an empty one. */
  findsOwnTask?: boolean;
  /** Reads the project before the launch screen, and must change nothing. It may refuse the run with a `UsageError`. */
  prepare?(project: Project<z.output<Options>>): Setup<Settings> | Promise<Setup<Settings>>;
  /** Takes the task to its end. Only a gate that has passed, returned from here, makes the run `accepted`. */
  play(run: Run<NoInfer<Role>, z.output<Options>, NoInfer<Settings>>): Promise<Ending>;
  /** Its own commands, by name. */
  verbs?: Record<string, Verb>;
  /** These show the engine's own state, and may change in any release. */
  unstable?: UnstableHooks;
}

/** A place in a protocol, with a pane. The user chooses its agent. */
export interface RoleSpec {
  /** `run` may also run commands, and `write` may also change files. */
  can: 'read' | 'run' | 'write';
  /** It reviews and votes. A role that writes and does not judge is an author, and any other advises. */
  judges?: boolean;
  /** It keeps one conversation across its turns. */
  remembers?: boolean;
  /** How many seats it has: `critic`, `critic-2` and so on. All of them review, and the first takes its turns. */
  count?: number;
  /** Its place in the pipeline that screens show. Roles of one stage work side by side. By default, its name. */
  stage?: string;
  /** The protocol's own word for what it is, which a second opinion shares. By default, its name. */
  kind?: string;
  /** It has no pane of its own: `fork` and `seat` open some as they are needed. */
  pooled?: boolean;
  /** It reviews only in the checkout, so no copy is made ready for it. */
  inCheckout?: boolean;
  /** Who plays it where no flag or config says, as `[roles.NAME]` would put it. */
  cast?: { agent?: string; model?: string; fallback?: string[] };
  /** Who plays it whatever the config says, each as `AGENT[:MODEL]`. The seat has all but the first as its `alternates`. */
  players?: string[];
}

/** What `prepare` knows of the project and the command line. */
export interface Project<Options = unknown> {
  /** The name under which the protocol runs, which is also that of its table in the config. */
  name: string;
  task: string;
  options: Options;
  /** The options that a flag has set. */
  flagged: string[];
  /** The config file or files that have its table, for messages. */
  configSource: string;
  /** Every role that the config has a table for, with the keys of `roleOptions` in it. */
  roleOptions: Record<string, Record<string, unknown>>;
  /** What the protocol's own verb gave to `startRun`. Null for `enbanc run`. */
  fromVerb: Record<string, string> | null;
  /** The value of `--max-iterations`. */
  maxIterations: number | undefined;
  /** The run will have a worktree of its own. */
  inWorktree: boolean;
  /** The built-in agents that this machine has. */
  installed: string[];
  /** The repository's root. */
  root: string;
  /** Where the run was started, from the root. */
  subfolder: string;
  /** The user's home folder. */
  home: string;
}

/** What a protocol tells Enbanc about itself. */
export interface Declarations {
  /** The protocols that it plays with `call`. Their roles join its own. */
  calls?: string[];
  /** A sentence for the launch screen on the commits that it makes. Without one, it cannot commit. */
  commits?: string;
  /** It also commits work that has not passed a gate yet. Say so in `commits`. */
  checkpoints?: boolean;
  /** Its own files and folders in the checkout, from the root, which never count as a change. `*` and `?` are wild. */
  files?: string[];
  /** Those of its paths that a role may write from a copy or a fork too. */
  sharedFiles?: string[];
  /** Its roles pick among all the skills that can be found. */
  choosesSkills?: boolean;
  /** The stages of a round in order: those of the roles, `checks` and `gate`. */
  pipeline?: string[];
  /** The rows of the scoreboard: the names in a review's `scores`, each with the score that it must reach. */
  criteria?: Criterion[];
  /** The highest score. By default, 1. */
  scale?: number;
  /** What the scoreboard sets the criteria against. With `own`, it shows what the protocol gives to `show`. */
  board?: 'judges' | 'iterations' | 'own';
}

/** What `prepare` settles for one run. It is frozen into the run, so a resume does not ask again. */
export interface Setup<Settings = unknown> extends Declarations {
  /** In place of the one on the command line. */
  task?: string;
  /** Plain JSON, for `run.settings`. */
  settings?: Settings;
  roles?: Record<string, RoleSpec>;
  /** The cap on rounds, in place of `--max-iterations`. Null where the protocol keeps caps of its own. */
  maxRounds?: number | null;
  /** Makes it a run of many tasks, for `run.tasks`. It gets a branch and a worktree, and each task panes of its own. */
  tasks?: PlannedTask[];
  /** How many of those may be at work at once. By default, one. */
  parallel?: number;
  /** The file that lists them, from the root, for `tick`. */
  taskList?: string;
  /** The `base` of an earlier run whose unfinished work this one takes over, so that reviewers see both runs' changes. */
  base?: Base | null;
  /** Those of an earlier run, by role. */
  conversations?: Record<string, Conversation>;
  /** Lets the launch screen add and remove judges. The new list comes to `prepare` as a flagged option. */
  jury?: Omit<Jury, 'table'>;
  /** A line for the launch screen on what the judges score by, and what it takes to pass. */
  scoring?: string;
  /** More lines for the launch screen. A function gets the seats as they were cast, and may throw a `UsageError`. */
  notices?: string[] | ((seats: Seat[]) => string[]);
  warnings?: string[];
  /** These may change in any release. */
  unstable?: UnstableSetup;
}

/** What a protocol with a service asks of the host. */
export interface UnstableSetup {
  /** The controls that it adds, which `act` carries out. */
  actions?: { id: string; label: string }[];
  /** With `ask`, a command that no rule allows waits for the operator. */
  commandPolicy?: 'ask';
  /** A built-in agent whose commands cannot be gated plays only with full access. */
  requiresGate?: boolean;
  /** Its service can have a client play a role. */
  seatsExternals?: boolean;
}

/** The parts of a protocol that live beside its steps. */
export interface UnstableHooks {
  /** Starts what must run for as long as a host works. If it throws, the operator may try again. */
  startService?(host: ServiceHost): Promise<Service>;
  /** Turns one of the setup's `actions` into events, or refuses it with a `UsageError`. */
  act?(state: RunState, action: string): CommandResult;
  /** Returns a function that is given every event of a run, from the first, to keep files of its own. */
  recorder?(runFolder: string): (event: Event) => void;
  /** Why a run must not be resumed or rewound, such as a later run having taken its files over. */
  whyNotResume?(state: RunState): string | null;
  /** The command gate's own verbs are listed among its verbs too. */
  listsCommandGate?: boolean;
  /** The subject of a commit that it makes only for a review, and that the command gate lets a role take back. */
  interimSubject?: RegExp;
  /** Its table of the config in `enbanc demo`. */
  demoTable?: Record<string, unknown>;
}
