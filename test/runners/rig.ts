import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { builtInAgents } from '../../runners/agents/index.ts';
import type { TurnOutcome, TurnRequest } from '../../runners/contract.ts';
import { identify, type ProcessIdentity } from '../../runners/processes/identity.ts';
import { writeHandle } from '../../runners/stream/handle.ts';
import { UNKNOWN_USAGE } from '../../runners/stream/usage.ts';
import { Emulator } from '../../runners/terminal/emulator.ts';
import { startTurn } from '../../runners/turn.ts';

export const NO_LIMITS = { turnMs: 600_000, quietMs: 600_000, stallMs: 600_000 };

export function fixture(name: string): string {
  return join(import.meta.dirname, 'fixtures', name);
}

/** An empty folder that is removed after the test. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'enbanc-runners-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Starts a turn that ends with the test at the latest. */
export function begin(overrides: Partial<TurnRequest> & Pick<TurnRequest, 'agent'>) {
  const request: TurnRequest = {
    model: null,
    access: 'write',
    fullAccess: false,
    cwd: scratchFolder(),
    env: { PATH: process.env.PATH },
    folder: join(scratchFolder(), 'turn'),
    brief: 'Do the work.',
    schema: null,
    conversation: { id: 'conversation-1', handle: null },
    limits: NO_LIMITS,
    isValid: () => true,
    pane: new Emulator({ cols: 100, rows: 24 }, 1000),
    onHeartbeat() {},
    ...overrides,
  };
  const pieces = [];
  // Text is the emulator's own tidying up. What a turn shows comes as bytes.
  request.pane.tap({ write: (output) => typeof output !== 'string' && pieces.push(output), resize() {} });
  const turn = startTurn(request);
  onTestFinished(async () => {
    turn.interrupt();
    await turn.outcome;
  });
  const shown = (encoding: BufferEncoding = 'utf8') => Buffer.concat(pieces).toString(encoding);
  return {
    ...request,
    turn,
    shown,
    read: (name: string) => readFileSync(join(request.folder, name), 'utf8'),
  };
}

/** Starts a turn whose agent is a shell script. */
export function beginScript(script: string, overrides: Partial<TurnRequest> = {}) {
  return begin({ agent: { name: 'fake', command: ['sh', '-c', script] }, ...overrides });
}

/** Waits for a process to write its pid to `<name>.pid`. */
export async function announced(folder: string, name: string): Promise<ProcessIdentity> {
  const path = join(folder, `${name}.pid`);
  const find = () => (existsSync(path) ? identify(Number(readFileSync(path, 'utf8'))) : null);
  await expect.poll(find).not.toBeNull();
  return find() as ProcessIdentity;
}

/** A shell line that leaves hard-to-find processes behind. `scattered` waits for them. */
export const SCATTER = `"${process.execPath}" "${fixture('scatter.mjs')}"`;

export function scattered(folder: string): Promise<ProcessIdentity[]> {
  return Promise.all(['own-session', 'no-environment', 'plain'].map((name) => announced(folder, name)));
}

/** Whether a process is stopped, as by SIGSTOP. */
export function isStopped({ pid }: ProcessIdentity): boolean {
  return execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).includes('T');
}

/** The part of a request that carries on the conversation of an earlier turn. */
export function resuming({ conversationHandle }: TurnOutcome) {
  return { conversation: { id: 'c', handle: conversationHandle } };
}

/** The part of a request that resumes a conversation which no agent knows. */
export function resumingUnknown(agent: string) {
  const id = agent === 'opencode' ? 'ses_d53133e47ffe9gtn5OTbUNpwbs' : '11111111-1111-4111-8111-111111111111';
  const handle = writeHandle({ agent, id, reported: UNKNOWN_USAGE, toolFailures: 0 });
  return { conversation: { id: 'c', handle } };
}

/** Just over 2 MB, with all that a shell or a parser of options would trip on. */
export const HUGE_BRIEF = `--${'"quoted" `ticks` $(id) 漢字\n'.repeat(70_000)}end`;

/**
 * Runs a stand-in for a built-in agent, which does what the shell line `act` says. There,
 * `$S-ok.jsonl` and the like are the agent's streams in `fixtures/streams`.
 */
export function play(name: string, act: string, overrides: Partial<TurnRequest> = {}) {
  const bin = scratchFolder();
  symlinkSync(fixture('stand-in.sh'), join(bin, builtInAgents.find((agent) => agent.name === name).program));
  const env = { PATH: [bin, process.env.PATH].join(delimiter), ACT: act, S: fixture(`streams/${name}`) };
  const running = begin({ agent: { name }, env, ...overrides });
  return { ...running, received: (what: string) => readFileSync(join(running.cwd, what), 'utf8') };
}
