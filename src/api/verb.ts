import type * as z from 'zod';
import type { Board } from '../engine/board.ts';
import type { Command } from '../engine/controls/command.ts';
import type { RunState } from '../engine/state/state.ts';

/** Declares a command of a protocol's own, with the types of its flags. */
export function defineVerb<Flags extends z.ZodObject = z.ZodObject<Record<never, never>>>(
  verb: Verb<Flags>,
): Verb {
  return verb as Verb;
}

/** A command of a protocol's own: `enbanc PROTOCOL VERB` for a built-in, `enbanc protocol verb PROTOCOL VERB` for a user's. */
export interface Verb<Flags extends z.ZodObject = z.ZodObject> {
  /** One line for the help. */
  summary: string;
  /** As the help shows them: `<required> [optional] [many...]`. */
  arguments?: string;
  /** Each key with `.describe()` is a flag. `.meta({ valueName })` names its value, and `.meta({ negation })` describes `--no-NAME`. */
  flags?: Flags;
  /** It takes `--task-file`, and this is the word for what that holds, such as `goal`. */
  readsTask?: string;
  /** It takes the flags of `enbanc run`, for `startRun`. */
  startsRun?: boolean;
  /** Returns the exit code. A `UsageError` is printed, and exits with 2. */
  run(cli: Cli<z.output<Flags>>): Promise<number> | number;
}

/** The command line and the terminal, as a verb has them. */
export interface Cli<Flags = unknown> {
  args: string[];
  flags: Flags;
  /** A person is at a terminal, and has not asked for a run without one. */
  isWatched: boolean;
  /** The root of the repository in which the command was typed. Refuses outside one. */
  root(): Promise<string>;
  /** The protocol's `options` as the repository's config has them, to be parsed with their schema. Refuses outside one. */
  options(): Promise<unknown>;
  /** The argument, or else the text of `--task-file`. Empty with neither. */
  readTask(argument: string | undefined): string;
  /** Starts a run of this protocol as `enbanc run` would, and returns its exit code. `prepare` gets `fromVerb`. */
  startRun(task: string, fromVerb: Record<string, string>): Promise<number>;
  /** Prints text, less any control codes. */
  print(text: string): void;
  /** Prints one line of JSON. */
  printJson(value: unknown): void;
  /** Empty where there is no terminal. */
  askLine(question: string): Promise<string>;
  /** False where there is no terminal. */
  confirm(question: string): Promise<boolean>;
  /** Refuses when the command comes from a role. */
  requireOperator(): void;
  /** Refuses while a run is at work in that checkout. */
  requireFreeCheckout(root: string): void;
  /** These may change in any release. */
  unstable: {
    /** The run that a control would act on: the named one, else the project's live one, else its latest. Only for the operator. */
    runToChange(name: string | undefined): Promise<RunHandle>;
    /** Inside a role, that role's run. Else as `runToChange`, for anyone. */
    callersRun(name: string | undefined): Promise<RunHandle>;
    screen(): Promise<Screen>;
  };
}

/** A stored run, with or without a host. */
export interface RunHandle {
  id: string;
  /** As the journal has it now. */
  read(): RunState;
  /** Whether its host answers. From inside a sandbox, a live one may not. */
  isReachable(): Promise<boolean>;
  /** Gives a command, and returns once the journal has it. */
  send(command: Command): Promise<void>;
  /** The same, and prints the answer as Enbanc's own controls do. */
  control(command: Command, how: { json?: boolean }): Promise<number>;
}

/** Enbanc's own way of drawing, for a verb that shows more than plain text. */
export interface Screen {
  /** Input and output are both a terminal. */
  isTerminal: boolean;
  tone: Record<'strong' | 'faint' | 'accent' | 'bad', (text: string) => string>;
  glyph: Record<'fail' | 'idle' | 'working', string>;
  /** Cuts a line to a width. */
  cut(line: string, cols: number): string;
  wrap(text: string, cols: number, prefix?: string): string[];
  board(board: Board, cols: number): string[];
  /** Fills the terminal with lines that scroll, until the user leaves. `follow` returns the function that ends it. */
  showLive(page: {
    lines(size: { cols: number; rows: number }): string[];
    follow(redraw: () => void, fail: (error: Error) => void): () => void;
  }): Promise<void>;
}
