import { closeSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { execa, type Options } from 'execa';
import { formatLimit } from '../src/base/quantities.ts';
import { findProgram } from './agents/find-program.ts';
import type { Sandbox } from './contract.ts';
import { CappedLog } from './output/capped-log.ts';
import { excerpt } from './output/excerpt.ts';
import { openPipe } from './output/pipe.ts';
import { plainLine } from './output/plain-text.ts';
import { withStrictPipelines } from './pipelines.ts';
import { ProcessFamily } from './processes/family.ts';
import { inSandbox, signalBehind } from './sandbox/bubblewrap.ts';
import { WorkClock } from './watchdog/clock.ts';

export interface ShellRequest {
  command: string;
  cwd: string;
  /** The whole environment. `CI` is `true` unless it says otherwise. */
  env: Record<string, string | undefined>;
  timeoutMs: number;
  /** It receives the log and the process record. */
  folder: string;
  sandbox?: Sandbox;
  signal?: AbortSignal;
  /** Receives all of the output as it arrives. The log may lose its middle. */
  onOutput?: (chunk: Buffer) => void;
}

export interface ShellResult {
  passed: boolean;
  /** How it ended, such as `exit 1` or `timed out after 15m`. */
  ending: string;
  durationMs: number;
  /** Its start and its end, free of control codes. */
  output: string;
  /** The path of the fuller output. */
  log: string;
}

type Ending = Pick<ShellResult, 'passed' | 'ending'>;

/** How long to wait for the end of the output, should a process that got away still hold the pipe. */
const LAST_OUTPUT_MS = 1000;
const LOOK_MS = 200;
const BLOCKED =
  /Read-only file system|EROFS|"no new privileges"|snap-confine|newuidmap|could not write config file/;
const SANDBOX_HINT = '[Enbanc’s sandbox may be the cause. The operator can start a run with --no-sandbox.]';
const SYSTEM_SHELL = existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';

/** Runs a shell line in bash, where there is one, with no stdin. Whichever way it settles, every process that it started is gone. */
export async function runShell(request: ShellRequest): Promise<ShellResult> {
  const { folder, signal, onOutput } = request;
  signal?.throwIfAborted();
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const path = join(folder, 'output.log');
  const family = ProcessFamily.create(folder);
  const { reader, writeFd } = await openPipe(folder);
  const log = new CappedLog(path);
  reader.on('data', (chunk) => {
    log.write(chunk);
    if (!onOutput) return;
    onOutput(chunk);
    // Node would pass on dozens of chunks in a row, and a flood would then hold up all else.
    reader.pause();
    setImmediate(() => reader.resume());
  });

  const startedAt = performance.now();
  const ending = await withinLimits(execute(request, family, writeFd), request);
  const durationMs = Math.round(performance.now() - startedAt);

  closeSync(writeFd);
  await family.end();
  await finished(reader, { signal: AbortSignal.timeout(LAST_OUTPUT_MS) }).catch(() => reader.destroy());
  log.close();
  signal?.throwIfAborted();
  const output = excerpt(readFileSync(path, 'utf8'));
  const isBlocked = request.sandbox && !ending.passed && BLOCKED.test(output);
  return {
    ...ending,
    durationMs,
    output: isBlocked ? `${output.trimEnd()}\n${SANDBOX_HINT}` : output,
    log: path,
  };
}

async function execute(
  { command, cwd, env, folder, sandbox }: ShellRequest,
  family: ProcessFamily,
  fd: number,
): Promise<Ending> {
  try {
    const notes = join(folder, 'pipelines');
    mkdirSync(notes, { recursive: true });
    const bash = {
      program: findProgram('bash', env, cwd) ?? SYSTEM_SHELL,
      args: ['-c', withStrictPipelines(command, `${notes}/`)],
    };
    const { program, args } = sandbox
      ? inSandbox({ ...sandbox, rules: [...sandbox.rules, { path: notes, access: 'write' }] }, cwd, bash)
      : bash;
    const shell = execa(program, args, {
      cwd,
      env: { CI: 'true', ...env, ...family.marker },
      extendEnv: false,
      // One descriptor for both keeps their lines in order. execa's types stop at descriptor 9.
      stdio: ['ignore', fd, fd] as Options['stdio'],
      detached: true,
      reject: false,
    });
    if (shell.pid !== undefined) family.adopt(shell.pid);
    const { exitCode, signal, originalMessage } = await shell;
    const killer = signal ?? (sandbox && signalBehind(exitCode));
    if (killer) return { passed: false, ending: `killed by ${killer}` };
    if (exitCode === undefined) return notStarted(originalMessage ?? 'unknown cause');
    return { passed: exitCode === 0, ending: `exit ${exitCode}` };
  } catch (error) {
    return notStarted((error as Error).message);
  }
}

function notStarted(cause: string): Ending {
  return { passed: false, ending: `could not start: ${plainLine(cause, 200)}` };
}

function withinLimits(running: Promise<Ending>, { timeoutMs, signal }: ShellRequest): Promise<Ending> {
  return new Promise((resolve) => {
    const clock = new WorkClock();
    const timeOut = () => settle({ passed: false, ending: `timed out after ${formatLimit(timeoutMs)}` });
    const onAbort = () => settle({ passed: false, ending: 'stopped' });
    const timer = setInterval(() => clock.read() >= timeoutMs && timeOut(), Math.min(timeoutMs, LOOK_MS));
    signal?.addEventListener('abort', onAbort);
    if (signal?.aborted) onAbort();
    running.then(settle);

    function settle(ending: Ending): void {
      clearInterval(timer);
      signal?.removeEventListener('abort', onAbort);
      resolve(ending);
    }
  });
}
