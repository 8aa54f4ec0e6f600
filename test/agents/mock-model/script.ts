export type ApiError = 'login' | 'rate-limit' | 'quota' | 'server' | 'overload' | 'overflow' | 'no-model';

export interface Answer {
  text?: string;
  /** Runs a command with whichever shell tool the agent has. */
  shell?: string;
  /** Calls any tool. */
  tool?: { name: string; input: object };
  /** The model that claims to answer, when it is not the one asked for. */
  model?: string;
  /** How full the context is said to be. It is 100 otherwise. Gemini's dialect does not take it. */
  inputTokens?: number;
  /** Holds the answer back until this settles. */
  after?: Promise<unknown>;
}

export interface Refusal {
  error: ApiError;
  /** Replaces the vendor's usual body. */
  body?: object;
  headers?: Record<string, string>;
}

/** What the model does with one request. */
export type Step = Answer | Refusal | { hang: true };

export interface ModelRequest {
  model: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The whole request as JSON, to search for what the model was told. */
  body: string;
}

/**
 * A list gives each request the next step, and its last step repeats. A function decides from the
 * request, which suits several agents at once.
 */
export type Script = Step[] | ((request: ModelRequest) => Step);

/** One vendor's wire format. */
export interface Dialect {
  shellCall(command: string, offered: string[]): NonNullable<Answer['tool']>;
  /** Server-sent events. Every answer takes 20 tokens out. */
  events(answer: Pick<Answer, 'text' | 'tool' | 'inputTokens'>, model: string, id: number): object[];
  error(kind: ApiError): { status: number; body: object };
}
