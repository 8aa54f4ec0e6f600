import { readSync } from 'node:fs';
import { constants } from 'node:os';
import type { ReadStream } from 'node:tty';
import pty from 'node-pty';
import type { Program, Size } from '../terminal/emulator.ts';
import { terminalEnvironment } from './environment.ts';
import { PacedInput } from './paced-input.ts';

export interface PtyOptions {
  program: string;
  args: string[];
  /** A file to read as stdin, in place of the terminal. */
  stdin: string | null;
  cwd: string;
  env: Record<string, string | undefined>;
  size: Size;
  onOutput(chunk: Buffer): void;
}

export interface PtyProcess extends Program {
  pid: number;
  /** Resolves after the last of the output. */
  exited: Promise<Exit>;
}

export interface Exit {
  code: number;
  signal: string | null;
}

/** The private parts of node-pty that this file relies on. They are why its version is pinned. */
interface PtyInternals {
  fd: number;
  _socket: ReadStream;
}

/** The shell line is fixed: the file and the command reach it only as arguments. */
const WITH_STDIN = ['-c', 'file=$1; shift; exec "$@" <"$file"', 'sh'];
/** Far more than a terminal holds. It only stops a surviving child from feeding the drain for ever. */
const MOST_DRAIN_READS = 256;

/** Starts a program on a terminal of its own. */
export function spawnInPty({ program, args, stdin, cwd, env, size, onOutput }: PtyOptions): PtyProcess {
  // Only with this encoding does the terminal erase a multi-byte character whole (`iutf8`).
  const options = { ...size, cwd, env: terminalEnvironment(env), encoding: 'utf8' };
  const child =
    stdin === null
      ? pty.spawn(program, args, options)
      : pty.spawn('/bin/sh', [...WITH_STDIN, stdin, program, ...args], options);
  const { fd, _socket: socket } = child as unknown as PtyInternals;
  const input = new PacedInput(fd);
  let isOpen = true;

  // Latin-1 maps bytes to characters one to one, which gives the raw output back.
  socket.setEncoding('latin1');
  child.onData((text) => onOutput(Buffer.from(text, 'latin1')));
  beforeClose(socket, () => {
    isOpen = false;
    input.close();
    drain(socket, fd, onOutput);
  });

  return {
    pid: child.pid,
    exited: new Promise((resolve) => {
      child.onExit(({ exitCode, signal }) => resolve({ code: exitCode, signal: signalName(signal) }));
    }),
    write: (keys) => input.write(keys),
    resize({ cols, rows }) {
      if (isOpen) child.resize(cols, rows);
    },
  };
}

function beforeClose(socket: ReadStream, listener: () => void): void {
  const destroy = socket.destroy;
  socket.destroy = (error) => {
    socket.destroy = destroy;
    listener();
    return socket.destroy(error);
  };
}

/** node-pty closes the terminal with output still unread when a program exits quickly. */
function drain(socket: ReadStream, fd: number, onOutput: (chunk: Buffer) => void): void {
  // Reading makes the stream emit what it had buffered.
  while (socket.read() !== null);
  for (let reads = 0; reads < MOST_DRAIN_READS; reads++) {
    const chunk = readWaiting(fd);
    if (chunk.length === 0) return;
    onOutput(chunk);
  }
}

function readWaiting(fd: number): Buffer {
  const buffer = Buffer.allocUnsafe(4096);
  try {
    return buffer.subarray(0, readSync(fd, buffer));
  } catch {
    // An empty terminal answers EAGAIN, or EIO once its last writer has gone.
    return Buffer.alloc(0);
  }
}

function signalName(signal: number | undefined): string | null {
  if (!signal) return null;
  return Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? `signal ${signal}`;
}
