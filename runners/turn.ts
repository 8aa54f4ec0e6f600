import { setTimeout as sleep } from 'node:timers/promises';
import { formatLimit } from '../src/base/quantities.ts';
import { grantFor } from './agents/adapter.ts';
import { adapterFor } from './agents/index.ts';
import { removeLinkedHome } from './agents/linked-home.ts';
import { Compactions } from './compactions.ts';
import type { Heartbeat, RunningTurn, TurnOutcome, TurnRequest } from './contract.ts';
import { lostConversation } from './failures/explain.ts';
import { openGate } from './gate/listener.ts';
import { planLaunch } from './launch.ts';
import { plainLine } from './output/plain-text.ts';
import { priced } from './prices.ts';
import { ProcessFamily } from './processes/family.ts';
import { type PtyProcess, spawnInPty } from './pty/spawn.ts';
import { chooseReader } from './reading/choose-reader.ts';
import { type Cause, type Conclusion, failure, NO_FACTS, type Reader } from './reading/reader.ts';
import { RecentOutput } from './reading/recent-output.ts';
import { signalBehind } from './sandbox/bubblewrap.ts';
import { namingSkills } from './skills/frozen-copies.ts';
import { readHandle } from './stream/handle.ts';
import { createTurnFiles } from './turn-files.ts';
import { Lingering } from './watchdog/lingering.ts';
import { Watchdog } from './watchdog/watchdog.ts';

/** Runs one agent on one brief, in a PTY behind `request.pane`. It never throws. */
export function startTurn(request: TurnRequest): RunningTurn {
  const { agent, conversation } = request;
  if (isLostBeforehand(request)) return neverStarted(lostConversation(agent.name).cause, null);
  try {
    return new Turn(withLogin(withSandboxNote(namingSkills(request))));
  } catch (error) {
    const message = plainLine(`${agent.name} could not be started: ${(error as Error).message}.`, 500);
    return neverStarted({ kind: 'not-started', message }, conversation.handle);
  }
}

/** How long to wait for the last output of a program that has been ended. */
const LAST_OUTPUT_MS = 1000;
const CANCEL_MS = 2000;

class Turn implements RunningTurn {
  readonly #rootPid: number;
  readonly outcome: Promise<TurnOutcome>;
  readonly #request: TurnRequest;
  readonly #family: ProcessFamily;
  readonly #reader: Reader;
  readonly #watchdog: Watchdog;
  readonly #compactions: Compactions;
  readonly #closeGate: () => void;
  readonly #recent = new RecentOutput();
  readonly #lingering = new Lingering<Conclusion>();
  /** The first reason to end the turn is the one that counts. */
  #end: (conclusion: Conclusion) => void = () => {};
  #isEnding = false;
  #hasExited = false;

  constructor(request: TurnRequest) {
    const { pane, cwd, limits, folder } = request;
    const files = createTurnFiles(request);
    const launch = planLaunch(request, files);
    this.#request = request;
    this.#family = ProcessFamily.create(folder);
    this.#compactions = new Compactions(files.compactions);
    this.#reader = chooseReader({
      request,
      files,
      show: (output) => this.#show(output),
      end: (conclusion) => this.#end(conclusion),
      waitForOperator: (reason) => this.#watchdog.waitForOperator(reason),
    });
    const child = spawnInPty({
      ...launch,
      env: { ...launch.env, ...this.#family.marker },
      size: pane.size,
      onOutput: (output) => this.#receive(output),
    });
    this.#rootPid = child.pid;
    this.#family.adopt(child.pid);
    this.#watchdog = new Watchdog({
      cwd,
      limits,
      onStateChange: () => request.onHeartbeat(),
      onTick: (heartbeat) => {
        this.#reportCompaction();
        this.#reader.tick?.(heartbeat);
        this.#enforceLimits(heartbeat);
      },
    });
    const disconnect = pane.connect({ write: (keys) => this.#type(keys, child), resize: child.resize });
    this.#closeGate = openGate(request);
    this.outcome = this.#supervise(child).finally(disconnect);
  }

  get pid(): number {
    return this.#family.program(this.#isSandboxed)?.pid ?? this.#rootPid;
  }

  get #isSandboxed(): boolean {
    return this.#request.sandbox !== undefined;
  }

  heartbeat(): Heartbeat {
    return this.#watchdog.heartbeat();
  }

  freeze(): void {
    if (this.#isEnding) return;
    this.#watchdog.pause();
    this.#family.freeze();
  }

  thaw(): void {
    if (this.#isEnding) return;
    this.#family.thaw();
    this.#watchdog.resume();
  }

  hold(reason: string | null): void {
    this.#watchdog.waitForOperator(reason, 'gate');
  }

  interrupt(): void {
    this.#end(failure('interrupted', `${this.#request.agent.name} was interrupted.`));
  }

  async #supervise(child: PtyProcess): Promise<TurnOutcome> {
    const conclusion = await new Promise<Conclusion>((resolve) => {
      this.#end = resolve;
      child.exited.then((exit) => {
        this.#hasExited = true;
        this.#reader.close();
        const signal = this.#isSandboxed ? signalBehind(exit.code) : undefined;
        resolve(this.#reader.conclude(signal ? { code: 0, signal } : exit));
      });
    });
    this.#isEnding = true;
    this.#watchdog.stop();
    this.#closeGate();
    // A TUI clears its screen as it leaves.
    const lastScreen = this.#reader.lastLines?.();
    await this.#cancel(child);
    await this.#family.end();
    removeLinkedHome(this.#request.folder);
    await Promise.race([child.exited, sleep(LAST_OUTPUT_MS, null, { ref: false })]);
    this.#reportCompaction();

    const { chosenModel, ...told } = this.#reader.facts();
    const { elapsedMs } = this.heartbeat();
    const usage = await priced(told.usage, told.servedModel ?? chosenModel ?? this.#request.model);
    const facts = { ...told, usage, elapsedMs };
    if ('result' in conclusion) return { ...facts, result: conclusion.result, failure: null };
    const { cause } = conclusion;
    return {
      ...facts,
      conversationHandle: cause.kind === 'lost-conversation' ? null : facts.conversationHandle,
      result: null,
      failure: { ...cause, lastLines: lastScreen ?? this.#recent.lines() },
    };
  }

  async #cancel(child: PtyProcess): Promise<void> {
    const signal = adapterFor(this.#request.agent)?.cancelSignal;
    if (!signal || this.#hasExited) return;
    this.#family.thaw();
    this.#family.signalProgram(signal, this.#isSandboxed);
    await Promise.race([child.exited, sleep(CANCEL_MS, null, { ref: false })]);
  }

  #type(keys: string, child: PtyProcess): void {
    // The terminal would echo keys into the stream of an agent that does not read them.
    if (!this.#reader.noteKeys) return;
    this.#reader.noteKeys(keys);
    child.write(keys);
  }

  #receive(output: Buffer): void {
    this.#watchdog.noteSignOfLife();
    this.#reader.receive(output);
  }

  #show(output: Buffer): void {
    this.#recent.add(output);
    this.#request.pane.write(output);
  }

  #reportCompaction(): void {
    if (!this.#compactions.areNew()) return;
    this.#reader.showCompaction?.();
    this.#request.onCompaction?.();
  }

  #enforceLimits(heartbeat: Heartbeat): void {
    const { agent, limits } = this.#request;
    const isPastDeadline = heartbeat.elapsedMs >= limits.turnMs;
    const overdue = this.#lingering.overdue(this.#reader.standing(), heartbeat, isPastDeadline);
    if (overdue) {
      this.#end(overdue);
    } else if (isPastDeadline) {
      const limit = formatLimit(limits.turnMs);
      this.#end(
        failure(
          'deadline',
          `${agent.name} did not finish in ${limit}; limits.turn sets how long it may take.`,
        ),
      );
    }
  }
}

function withLogin(request: TurnRequest): TurnRequest {
  return { ...request, env: { ...request.env, ...request.projectLogin?.env } };
}

function withSandboxNote(request: TurnRequest): TurnRequest {
  const { agent, access, fullAccess, brief, sandbox } = request;
  if (sandbox) return request;
  const note = adapterFor(agent)?.sandboxNote?.(grantFor(access, fullAccess), request);
  return note ? { ...request, brief: `${note}\n\n${brief}` } : request;
}

/** A conversation cannot be resumed from a damaged handle, nor elsewhere by an agent that would hang on it. */
function isLostBeforehand({ agent, conversation, cwd }: TurnRequest): boolean {
  const adapter = adapterFor(agent);
  if (!adapter || conversation.handle === null) return false;
  const resumed = readHandle(conversation.handle, agent.name);
  return !resumed || (adapter.resumesOnlyInPlace === true && (resumed.cwd ?? cwd) !== cwd);
}

function neverStarted(cause: Cause, conversationHandle: string | null): RunningTurn {
  const facts = { ...NO_FACTS, conversationHandle, elapsedMs: 0 };
  return {
    pid: null,
    outcome: Promise.resolve({ ...facts, result: null, failure: { ...cause, lastLines: [] } }),
    heartbeat: () => ({ state: 'working', silentMs: 0, elapsedMs: 0 }),
    freeze() {},
    thaw() {},
    interrupt() {},
  };
}
