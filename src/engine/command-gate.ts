/** Which shell commands agents may run. The host keeps one for each run, and a protocol may offer it to clients. */
export interface CommandGate {
  /** Stays open while the operator is asked. Aborting withdraws the question, and denies. */
  decide(request: CommandRequest, signal: AbortSignal): Promise<CommandVerdict>;
  /** What `decide` would do. It asks nobody, and uses up no allowance. */
  dryRun(request: CommandRequest): CommandVerdict | { verdict: 'escalate' };
  /** The commands that wait for the operator. The id 3 is the question q3. */
  pending(): { id: number; session: string | null; argv: string[] }[];
  /** Withdraws a session's questions, or one of them. Returns the ids of those that it withdrew. */
  cancel(session: string, id?: number): number[];
  /** Lets a session run exactly this command once, whatever the rules say. */
  allowOnce(session: string, argv: string[]): void;
}

export interface CommandRequest {
  argv: string[];
  /** An external client's name for itself. */
  session: string | null;
  role: string | null;
}

export type CommandVerdict = { verdict: 'allow' } | { verdict: 'deny'; reason: string; alternative?: string };
