import { constants, openSync, rmSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { execa } from 'execa';

export interface Pipe {
  reader: Socket;
  /** For a child. The reader ends once this and every copy of it are closed. */
  writeFd: number;
}

/** A real pipe. What Node calls one is a socket, on which `echo >/dev/stderr` fails under Linux. */
export async function openPipe(folder: string): Promise<Pipe> {
  const path = join(folder, 'output.pipe');
  rmSync(path, { force: true });
  await execa('/bin/sh', ['-c', 'command -p mkfifo "$1"', 'sh', path]);
  const readFd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeFd = openSync(path, constants.O_WRONLY);
  rmSync(path);
  return { reader: new Socket({ fd: readFd, readable: true, writable: false }), writeFd };
}
