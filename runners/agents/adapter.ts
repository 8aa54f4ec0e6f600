import type { Access } from '../contract.ts';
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
  /** The aliases that the program itself documents. */
  models: string[];
  /** What each grant really allows, in at most 45 characters. */
  powers: Record<Grant, string>;
  /** The figures that it reports for the whole conversation, not for the turn. */
  cumulative: (keyof Usage)[];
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
  /** What to do when it has started without the gate's hook, for an agent whose settings can cause that. */
  ungatedFix?: string;
  /** Set where it can be given skills for one turn, from `setup.skills`. */
  skills?: SkillSupport;
  /** Its own TUI. That decoder reads the transcript that the agent keeps. */
  tui?: Mode;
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
}

export interface TurnSetup {
  model: string | null;
  grant: Grant;
  resume: string | null;
  /** The brief, or for one that is too long, the request to read it in `briefFile`. */
  prompt: string;
  briefFile: string;
  /** The folder of `briefFile`, when the agent must be able to read it. */
  briefFolder: string | null;
  env: Record<string, string | undefined>;
  gate: GateHook | null;
  skills: SkillCopies | null;
  /** The turn's own. */
  folder: string;
  /** Puts a file in the turn's folder, and returns its path. */
  write(name: string, text: string): string;
}

export interface Invocation {
  args: string[];
  /** The text on stdin. Null leaves it to the terminal. */
  stdin: string | null;
  env?: Record<string, string>;
}

/** Full access frees the roles that run commands. One that only reads has no use for it. */
export function grantFor(access: Access, fullAccess: boolean): Grant {
  return fullAccess && access !== 'read' ? 'full' : access;
}
