import { spawn } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { errorCode } from '../base/errors.ts';
import { formatLimit } from '../base/quantities.ts';

type Invocation = {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  timeoutMs: number;
  /** Leaves the program its terminal, where it may ask for a password. */
  mayPrompt?: boolean;
};

export type Ending = {
  ok: boolean;
  output: string;
  /** What the program said on failing. It holds no credential and is safe to print. */
  complaint: string;
  isMissing: boolean;
  isTimedOut: boolean;
};

/** How long to wait for the end of the output, since an ssh master or a hook's daemon may keep the pipes open. */
const LAST_OUTPUT_MS = 1000;
const MOST_COMPLAINT_LINES = 20;

const running = new Set<() => void>();
process.on('exit', () => {
  for (const end of running) end();
});

/** Runs a program that uses the network, and so may hang. It prints nothing, and never throws. */
export function runUnattended(program: string, args: string[], invocation: Invocation): Promise<Ending> {
  const { cwd, env, input, timeoutMs, mayPrompt = false } = invocation;
  return new Promise((resolve) => {
    // A detached program has no /dev/tty to prompt on, and its children end with it.
    const child = spawn(program, args, { cwd, env, detached: !mayPrompt });
    let [output, errors, isTimedOut] = ['', '', false];
    const end = (): void => {
      try {
        if (child.pid !== undefined) process.kill(mayPrompt ? child.pid : -child.pid);
      } catch {
        // It has ended already.
      }
    };
    const settle = (ok: boolean, isMissing = false): void => {
      clearTimeout(timer);
      running.delete(end);
      for (const stream of child.stdio) stream?.destroy();
      if (isTimedOut) errors += `\n${program} did not finish in ${formatLimit(timeoutMs)}`;
      resolve({ ok, output, complaint: printable(errors), isMissing, isTimedOut });
    };
    let timer = setTimeout(() => {
      isTimedOut = true;
      end();
      settle(false);
    }, timeoutMs);
    running.add(end);

    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      errors += text;
    });
    // A program that leaves its input unread says by its exit code whether it failed.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', (error) => {
      errors += error.message;
      settle(false, errorCode(error) === 'ENOENT');
    });
    child.on('exit', (code) => {
      clearTimeout(timer);
      timer = setTimeout(() => settle(code === 0), LAST_OUTPUT_MS);
    });
    child.on('close', (code) => settle(code === 0));
  });
}

/** The last lines of what a program or a server said, without credentials or control codes. */
export function printable(text: string): string {
  return stripVTControlCharacters(text)
    .replaceAll(/(?<=:\/\/)\S*@/g, '')
    .replaceAll(/(?<=[?&]\w{0,20}(?:token|key|password)=)[^\s&']+/gi, '***')
    .replaceAll(/\b(?:gh[pousr]|github_pat)_\w+/g, '***')
    .split(/[\r\n]+/)
    .map((line) => line.replaceAll(/(?!\t)[\p{Cc}\p{Cf}]/gu, '').trimEnd())
    .filter((line) => line !== '' && !line.startsWith('hint:'))
    .slice(-MOST_COMPLAINT_LINES)
    .join('\n');
}
