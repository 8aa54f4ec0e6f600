import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';

const MOST_ERROR_BYTES = 2 ** 20;
/** More goes through a pipe, which serves once, since a command may leave some of it unread. */
const MOST_INLINE_BYTES = 4096;
const IDLE_MS = 2000;
/** Where `sh` is Bash, it takes options and functions from these, such as a `cd` that prints. */
const BASH_SETTINGS = /^(SHELLOPTS$|BASHOPTS$|BASH_FUNC_)/;

const shells = new Set<Shell>();
process.on('exit', () => {
  for (const shell of shells) shell.end();
});

/** Runs one command line at a time. It leaves when its input ends, so it does not outlive this process. */
export class Shell {
  readonly #process: ChildProcess;
  readonly #environment: string;
  /** Follows a command's output. No command sees it, so none can write it. */
  readonly #mark = randomUUID();
  #idleTimer: NodeJS.Timeout | null = null;

  /** One that waits for a command, or else a new one. */
  static idle(env: NodeJS.ProcessEnv): Shell {
    const environment = JSON.stringify(env);
    const waiting = [...shells].find((shell) => shell.#idleTimer && shell.#environment === environment);
    return waiting ?? new Shell(env, environment);
  }

  private constructor(env: NodeJS.ProcessEnv, environment: string) {
    this.#environment = environment;
    const plain = Object.fromEntries(Object.entries(env).filter(([name]) => !BASH_SETTINGS.test(name)));
    this.#process = spawn('/bin/sh', [], { cwd: '/', env: plain, stdio: ['pipe', 'pipe', 'pipe', 'pipe'] });
    // A command says by its exit code whether it failed, also one that leaves its input unread.
    for (const part of [this.#process, ...this.#pipes]) part.on('error', () => {});
    this.#process.stdout?.on('close', () => shells.delete(this));
    shells.add(this);
    // Ctrl+C reaches the whole process group. It ends the command, and must not fail the next one.
    this.#process.stdin?.write(`trap 'kill $job 2>/dev/null' HUP INT TERM; job=\n`);
  }

  /** `code` is null when the output is cut. */
  async run(
    command: string,
    input: Buffer,
    maxBytes: number,
  ): Promise<{ output: Buffer; errors: Buffer; code: number | null }> {
    this.#setIdle(false);
    const [script, stdout, stderr, longInput] = this.#pipes;
    if (this.#process.pid === undefined) await once(this.#process, 'spawn');
    const isInline = input.length <= MOST_INLINE_BYTES;
    const job = isInline ? `printf '${inOctal(input)}' | (${command})` : `(${command}) <&3`;
    const report = `printf %s%03d ${this.#mark} $code`;
    script.write(`${job} 3<&- & job=$!; wait $job; code=$?; wait; job=; ${report}; ${report} >&2\n`);
    if (!isInline) longInput.end(input);

    const errors = this.#read(stderr, MOST_ERROR_BYTES, 'drop');
    errors.catch(() => {});
    const { bytes: output, code } = await this.#read(stdout, maxBytes, 'stop');
    const ending = { output, errors: code === null ? Buffer.of() : (await errors).bytes, code };
    if (isInline && code !== null) this.#setIdle(true);
    else this.end();
    return ending;
  }

  /** Ends the command too, if one is running. */
  end(): void {
    shells.delete(this);
    this.#process.kill();
    for (const pipe of this.#pipes) pipe.destroy();
  }

  get #pipes(): [Socket, Socket, Socket, Socket] {
    return this.#process.stdio as unknown as [Socket, Socket, Socket, Socket];
  }

  /** An idle shell does not keep this process alive. */
  #setIdle(isIdle: boolean): void {
    clearTimeout(this.#idleTimer ?? undefined);
    this.#idleTimer = isIdle ? setTimeout(() => this.end(), IDLE_MS).unref() : null;
    for (const handle of [this.#process, ...this.#pipes]) handle[isIdle ? 'unref' : 'ref']();
  }

  /** Reads up to the mark and the three digits that follow it. */
  #read(
    pipe: Socket,
    maxBytes: number,
    beyond: 'stop' | 'drop',
  ): Promise<{ bytes: Buffer; code: number | null }> {
    const reportLength = this.#mark.length + 3;
    const chunks: Buffer[] = [];
    let [length, recent] = [0, Buffer.of()];
    return new Promise((resolve, reject) => {
      const onClose = (): void => reject(new Error('its shell was killed'));
      const onData = (chunk: Buffer): void => {
        if (length < maxBytes) chunks.push(chunk);
        length += chunk.length;
        recent = Buffer.concat([recent.subarray(-reportLength), chunk]);
        const place = recent.indexOf(this.#mark);
        const isWhole = place !== -1 && place + reportLength <= recent.length;
        const written = length - (isWhole ? recent.length - place : reportLength);
        const isCut = beyond === 'stop' && written > maxBytes;
        if (!isWhole && !isCut) return;
        pipe.off('data', onData).off('close', onClose);
        const code = Number(recent.toString('latin1', place + this.#mark.length, place + reportLength));
        resolve({ bytes: Buffer.concat(chunks, Math.min(written, maxBytes)), code: isCut ? null : code });
      };
      pipe.on('data', onData).on('close', onClose);
    });
  }
}

/** As a format for `printf`, which every shell has built in. */
function inOctal(bytes: Buffer): string {
  return bytes
    .toString('latin1')
    .replaceAll(/[^\w/ .]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`);
}
