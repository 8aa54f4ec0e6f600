import type { Access, Environment, ProjectLogin } from '../contract.ts';
import type { Decoder, Usage } from '../stream/events.ts';

/** What a role may do, with `--allow-full-access` taken into account. */
export type Grant = Access | 'full';

/** A coding agent that runs without a person and prints JSON Lines. */
export interface Adapter extends Mode {
  name: string;
  /** Who sees the code. Null when that depends on the model. */
  vendor: string | null;
  /** Of the models that it uses when none is named. */
  family: string | null;
  program: string;
  /** Our tests run the real program. */
  verified: boolean;
  /** The command that installs it, or where to find one. */
  install: string;
  /** What to do to sign in, as a clause. */
  login: string;
  /** The variable whose key it uses in place of a login. */
  keyVariable?: string;
  files: AgentFiles;
  /** The variables by which it reaches its provider. `NAME_*` stands for a prefix. */
  variables(env: Environment): string[];
  /** Finds out whether it could work here, without calling a model. */
  examine?(place: Place): Promise<Readiness>;
  /** The project's files that may hold its login, and how to pick that out. `read` gives null for a missing one. */
  projectLogin?: { files: string[]; pick(read: (file: string) => string | null): ProjectLogin };
  /** What `doctor` should warn of in its settings. */
  settingsWarnings?(root: string, env: Environment): string[];
  /** What it tells of a turn's usage. */
  reports: 'cost' | 'tokens' | 'maybe' | 'nothing';
  /** The model that it asked in a turn, for an agent that does not report the one that answered. */
  chosenModel?(turnFolder: string): string | null;
  /** The aliases that the program itself documents. */
  models: string[];
  /** What each grant really allows, in at most 45 characters. */
  powers: Record<Grant, string>;
  /** Those that differ in Enbanc's sandbox. */
  sandboxedPowers: Partial<Record<Grant, string>>;
  /** What a brief must say of its own sandbox, lest the role take what that blocks for faults of the work. */
  sandboxNote?(grant: Grant, place: Place): string | null;
  /** What it says when it is asked to resume a conversation that it does not know. */
  unknownConversation: RegExp;
  /** It hangs when it is asked to resume a conversation that began in another folder. */
  resumesOnlyInPlace?: boolean;
  /** How many retries in a row it is left to make, where its own would take minutes. */
  mostRetries?: number;
  /** It takes its prompt only as an argument, so a long one has to stay in its file. */
  promptIsArgument?: boolean;
  /** Set where its shell commands can be put to a gate. */
  gateDialect?: GateDialect;
  /** It puts a command to the gate only if its own settings have it ask. */
  isGatedOnlyWhenItAsks?: boolean;
  /** What to do when it has started without the gate's hook, for an agent whose settings can cause that. */
  ungatedFix?: string;
  /** The signal that has it cancel its work. It gets a moment for that before its processes are ended. */
  cancelSignal?: NodeJS.Signals;
  /** Set where it can be given skills for one turn, from `setup.skills`. */
  skills?: SkillSupport;
  /** Its own TUI. That decoder reads the transcript that the agent keeps. */
  tui?: Mode;
}

/** Where an agent keeps and looks for its files. */
export interface AgentFiles {
  /** Globs for the files and folders of a project, at any depth, from which it takes instructions or settings. */
  steering: string[];
  /** The folders whose `skills` it loads, from the project's root and from the user's home. */
  skills: { project: string[]; user: string[] };
  /** The files and folders outside the project that it writes as it works. They may not exist yet. */
  state(env: Environment): string[];
  /** The user's settings for it, which may lie within `state`. No role has cause to write them. */
  settings(env: Environment): string[];
  /** The places within `state` that hold or list its conversations. A name with no extension is a folder's. */
  transcripts(env: Environment): string[];
  /** It cannot work with empty stand-ins for those. */
  hasLoginAmongTranscripts?: boolean;
}

/** Where an agent would be started. */
export interface Place {
  cwd: string;
  env: Environment;
}

export interface Readiness {
  /** Who pays, as a phrase to follow "billed to". Null when the agent does not tell. */
  billing: string | null;
  /** Set only when that is sure. */
  isLoggedOut?: boolean;
  /** The variable that its provider needs, if that is not set. */
  missingKey?: string;
  /** Why its own sandbox cannot start, for an agent that can do nothing without it. */
  sandboxFault?: string;
}

export interface SkillSupport {
  /** Those under which it can load one and gain no other power by that. */
  grants: Grant[];
  /** What it puts before a skill's name. */
  prefix?: string;
  /** A program without which loading one fails. */
  needs?: string;
  /** What it would run or replace in a skill's text. */
  expands?: RegExp;
}

/** A turn's skills, as `ROOT/skills/NAME/SKILL.md`. The agent must be able to read them as files too. */
export interface SkillCopies {
  root: string;
  /** `ROOT/skills`. */
  folder: string;
  names: string[];
}

/** The answer of an agent's hook, given the reason to deny a command or null to let it run. */
export type GateDialect = (refusal: string | null) => object;

/** The ways to ask a turn's gate. */
export interface GateHook {
  /** A shell line for a hook. It denies whenever it gets no answer. */
  command: string;
  /** For a plugin: a module that exports `ask(socket, input)`. */
  client: string;
  socket: string;
}

/** One way to run an agent. */
export interface Mode {
  invoke(setup: TurnSetup): Invocation;
  createDecoder(): Decoder;
  /** The figures that it reports for the whole conversation, not for the turn. */
  cumulative: (keyof Usage)[];
}

export interface TurnSetup extends Place {
  model: string | null;
  grant: Grant;
  resume: string | null;
  /** The brief, or for one that is too long, the request to read it in `briefFile`. */
  prompt: string;
  briefFile: string;
  /** The folder of `briefFile`, when the agent must be able to read it. */
  briefFolder: string | null;
  /** It must load no hooks, servers or other settings from the project. */
  isJudge: boolean;
  /** It runs in Enbanc's sandbox, in which its own may not start. */
  isSandboxed: boolean;
  /** In that sandbox, its `transcripts` have stand-ins. */
  hasOwnTranscripts?: boolean;
  /** Those of `projectLogin`. Its variables are in `env`. */
  loginSettings: ProjectLogin['settings'];
  gate: GateHook | null;
  skills: SkillCopies | null;
  /** The turn's own. */
  folder: string;
  /** Puts a file in the turn's folder, and returns its path. */
  write(name: string, text: string): string;
}

export interface Invocation {
  /** What to start, if not the adapter's `program` itself. */
  program?: string;
  args: string[];
  /** The text on stdin. Null leaves it to the terminal. */
  stdin: string | null;
  env?: Environment;
}

/** Full access frees the roles that run commands. One that only reads has no use for it. */
export function grantFor(access: Access, fullAccess: boolean): Grant {
  return fullAccess && access !== 'read' ? 'full' : access;
}
