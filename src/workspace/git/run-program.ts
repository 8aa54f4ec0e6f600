import { type ChildProcess, spawn } from 'node:child_process';

export type Invocation = {
  cwd: string;
  env: NodeJS.ProcessEnv;
  input: Buffer | string;
  /** A program that writes more is ended, and its output is cut there. */
  maxBytes: number;
};

export type Ending = {
  output: Buffer;
  errors: Buffer;
  /** Why the program failed, or null when it did not. */
  fault: string | null;
  isCut: boolean;
  /** The program or its folder does not exist. */
  isMissing: boolean;
};

const MOST_ERROR_BYTES = 2 ** 20;

const running = new Set<ChildProcess>();
process.on('exit', () => {
  for (const child of running) child.kill();
});

/** Runs a program to its end. Execa's streams and signal handlers cost more than most git commands do. */
export async function runProgram(program: string, args: string[], invocation: Invocation): Promise<Ending> {
  const { cwd, env, input, maxBytes } = invocation;
  const [output, errors] = [new Collector(maxBytes), new Collector(MOST_ERROR_BYTES)];
  let isMissing = false;

  const fault = await new Promise<string | null>((resolve, reject) => {
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: [input.length > 0 ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    });
    running.add(child);
    child.on('error', reject);
    child.on('close', (code, signal) => {
      running.delete(child);
      resolve(code === 0 ? null : `${program} ended with ${signal ?? `exit code ${code}`}`);
    });
    child.stdout?.on('error', reject).on('data', (chunk: Buffer) => {
      output.add(chunk);
      if (output.isCut) child.stdout?.destroy();
    });
    child.stderr?.on('error', reject).on('data', (chunk: Buffer) => errors.add(chunk));
    // A program that leaves its input unread says by its exit code whether it failed.
    child.stdin?.on('error', () => {}).end(input);
  }).catch((error: NodeJS.ErrnoException) => {
    isMissing = error.code === 'ENOENT';
    return error.message;
  });

  return {
    output: output.bytes(),
    errors: errors.bytes(),
    fault: output.isCut ? `${program} wrote more than ${maxBytes} bytes` : fault,
    isCut: output.isCut,
    isMissing,
  };
}

class Collector {
  readonly #chunks: Buffer[] = [];
  readonly #maxBytes: number;
  #length = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  get isCut(): boolean {
    return this.#length > this.#maxBytes;
  }

  add(chunk: Buffer): void {
    if (this.isCut) return;
    this.#chunks.push(chunk);
    this.#length += chunk.length;
  }

  bytes(): Buffer {
    return Buffer.concat(this.#chunks, Math.min(this.#length, this.#maxBytes));
  }
}
