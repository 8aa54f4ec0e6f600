import type { Emulator } from './terminal/emulator.ts';

/** `read`: look only. `probe`: also run commands and add files. `write`: do the work. */
export type Access = 'read' | 'probe' | 'write';

export type Environment = Record<string, string | undefined>;

export interface TurnRequest {
  /** The name of a built-in adapter, or any name with a `command`. With `acp`, that command speaks the Agent Client Protocol. */
  agent: { name: string; command?: string[]; acp?: boolean };
  model: string | null;
  access: Access;
  /** The operator passed `--allow-full-access`. */
  fullAccess: boolean;
  /** Runs the agent's own TUI in the pane. An agent that has none here runs as it always does. */
  interactive?: boolean;
  /** It judges the files in `cwd`, so it must load no hooks, servers or other settings from them. */
  isJudge?: boolean;
  /** For an agent that will not find the project's login by itself. */
  projectLogin?: ProjectLogin;
  /** Enbanc's own. An agent that has one too runs without that. */
  sandbox?: Sandbox;
  cwd: string;
  /** The whole environment, less the variables that name the turn's files and conversation. */
  env: Environment;
  /** New for this turn. It receives the brief, the raw result and the process record. */
  folder: string;
  brief: string;
  /** Files that the brief names, for `folder`, by name. */
  attachments?: Record<string, string>;
  /** Those that the agent is to list and load itself. Each must have passed `whyNotListed`. */
  skills?: Skill[];
  /** The result's JSON Schema, when it is JSON. */
  schema: object | null;
  /** `id` is ours. `handle` is what the agent called the conversation in an earlier turn, to resume it. */
  conversation: { id: string; handle: string | null };
  limits: { turnMs: number; quietMs: number; stallMs: number };
  /** Whether a result is good enough to end an agent that wrote it and lingers. */
  isValid(result: string): boolean;
  /** Without one, and for an agent that has no hook for it, shell commands are not judged. */
  gate?: TurnGate;
  pane: Emulator;
  onHeartbeat(): void;
  onWarning?(warning: Warning): void;
  /** Called when the agent reports the model that answers, and again if that changes. */
  onModel?(model: string): void;
  /** Called when the agent reports that it compacts its context. */
  onCompaction?(): void;
}

/** What a program and all that it starts may do with the machine's files. */
export interface Sandbox {
  /** Where no rule applies. */
  elsewhere: 'read' | 'write';
  /** The rule for the nearest folder counts, and of two for one path the later. A missing path has none. */
  rules: SandboxRule[];
  /** Missing paths that nothing may create. No mount can hold to that, so whoever starts the program takes them away after it. */
  forbidden?: string[];
  /** The agent's `transcripts` have stand-ins. */
  hasOwnTranscripts?: boolean;
}

export interface SandboxRule {
  path: string;
  /** With `none`, a folder looks empty. */
  access: 'none' | 'read' | 'write';
  /** A file or folder to show in its place. */
  standIn?: string;
}

/** How the project's own files have an agent reach its provider. */
export interface ProjectLogin {
  env: Record<string, string>;
  /** In the agent's own format. */
  settings: Record<string, unknown>;
}

export interface Skill {
  name: string;
  description: string;
  body: string;
  /** Where its other files are. */
  folder: string;
}

/** Decides on each shell command of a turn before it runs. */
export interface TurnGate {
  /** A free path in a private folder, for the socket on which the agent's hook asks. */
  socket: string;
  /** What to tell the agent, or null to let the command run. `signal` fires when nobody waits for that any more. */
  refusal(command: { line: string; cwd: string }, signal: AbortSignal): Promise<string | null>;
}

/** The watchdog sees an agent going round in circles. */
export interface Warning {
  /** For the operator. */
  text: string;
  /** For the agent. */
  advice: string;
}

export interface RunningTurn {
  /** Null when the program could not be started. */
  readonly pid: number | null;
  /** Never rejects, and settles only when every process of the turn is gone. */
  readonly outcome: Promise<TurnOutcome>;
  heartbeat(): Heartbeat;
  /** Stops every process of the turn, and its clocks. */
  freeze(): void;
  thaw(): void;
  /** Stops the turn's clocks and shows it as `needs-you`, until it is called with null. */
  hold?(reason: string | null): void;
  /** Ends the turn early. Unless it had already finished, its failure is `interrupted`. */
  interrupt(): void;
}

export interface Heartbeat {
  state: 'working' | 'quiet' | 'stalled' | 'needs-you';
  /** With `needs-you`: what the agent waits for, as a phrase to follow its name. */
  reason?: string;
  /** Since the last sign of life. Time spent frozen or in `needs-you` does not count, here or below. */
  silentMs: number;
  elapsedMs: number;
}

export type TurnOutcome = TurnFacts &
  ({ result: string; failure: null } | { result: null; failure: Failure });

export interface TurnFacts {
  /** Of this turn alone. Null is unknown, never zero. */
  usage: { inputTokens: number | null; outputTokens: number | null; costUsd: number | null };
  /** The model that answered, where the agent reports it. */
  servedModel: string | null;
  /** Opaque: pass it back as `conversation.handle`. */
  conversationHandle: string | null;
  /** The advice of warnings that did not reach the agent, for its next brief. */
  undeliveredAdvice: string[];
  elapsedMs: number;
}

export interface Failure {
  kind:
    | 'not-started'
    | 'crash'
    | 'no-result'
    | 'deadline'
    | 'login'
    | 'quota'
    | 'rate-limit'
    | 'lost-conversation'
    | 'context-overflow'
    | 'refused'
    | 'interrupted';
  /** One sentence with the cause and, where there is one, the fix. Free of control codes. */
  message: string;
  /** The last that the agent printed, free of control codes. */
  lastLines: string[];
  /** How long the provider asks us to wait, where it says. */
  retryAfterMs?: number;
}
