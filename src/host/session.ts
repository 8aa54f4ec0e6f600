import { type ProtocolLookup, protocolOf } from '../api/catalog.ts';
import { Queue } from '../base/queue.ts';
import type { Command } from '../engine/controls/command.ts';
import { drive, settleCommands } from '../engine/driver.ts';
import type { Event } from '../engine/journal/events.ts';
import type { RunLog } from '../engine/journal/run-log.ts';
import type { AgentsPort, Ports } from '../engine/ports.ts';
import type { Service } from '../engine/service.ts';
import type { RunState } from '../engine/state/state.ts';
import type { Vitals } from '../engine/state/status.ts';
import { claimCheckout } from '../runs/checkout-lock.ts';
import { reapRun } from '../runs/leftovers.ts';
import type { Lock } from '../runs/lock.ts';
import type { RunRecords } from '../runs/records.ts';
import { Agents } from './agents.ts';
import { RunCommandGate } from './command-gate/index.ts';
import { finishSettingUp } from './launch/new-run.ts';
import { openLog, warnIfPossible } from './open-log.ts';
import { Panes } from './panes.ts';
import type { Emulator, LiveRun } from './screen.ts';
import { watchForSleep } from './sleep.ts';
import { needsCheckout, recoveryHint, submit } from './submit.ts';
import { openWorkspace, type RunWorkspace } from './workspace/run-workspace.ts';

/** What a test puts in place of the stored run's protocols and of its agents' programs. */
export interface StandIns {
  lookUp: ProtocolLookup;
  agents: AgentsPort;
}

/** A run that is open in this process: its journal, panes, agents and workspace, wired to the engine. */
export class Session implements LiveRun {
  readonly log: RunLog;
  readonly commands: RunCommandGate;
  readonly #records: RunRecords;
  readonly #panes: Panes;
  readonly #agents: Agents;
  readonly #workspace: RunWorkspace;
  readonly #lookUp: ProtocolLookup;
  readonly #standIns: AgentsPort | undefined;
  readonly #listeners = new Set<(events: Event[]) => void>();
  readonly #afterTheEnd = new Queue();
  #checkout: Lock | null = null;
  #service: Service | null = null;
  #onAudienceChange: () => void = () => {};

  constructor(records: RunRecords, { lookUp = protocolOf, agents }: Partial<StandIns> = {}) {
    const log = openLog(records, lookUp);
    this.#lookUp = lookUp;
    this.#standIns = agents;
    this.log = log;
    this.#records = records;
    this.#panes = new Panes(records, log.state);
    this.#workspace = openWorkspace(records, log);
    this.commands = new RunCommandGate(
      log,
      records.home,
      (session) => this.#service?.roleOf?.(session) ?? null,
    );
    this.#agents = new Agents({
      records,
      log,
      panes: this.#panes,
      workspace: this.#workspace,
      commands: this.commands,
      service: () => this.#service,
      onHeartbeat: () => this.#tell([]),
    });
    log.subscribe((events) => {
      for (const event of events) if (event.type === 'seat.removed') this.#panes.close(event.role);
      this.#tell(events);
    });
    if (this.state.outcome === null) this.#claimCheckout();
  }

  get state(): RunState {
    return this.log.state;
  }

  /** Works until the run has an outcome, or a headless run needs a person. */
  async work(audience: Ports['audience']): Promise<void> {
    this.#claimCheckout();
    this.log.record({ type: 'host.started', pid: process.pid });
    this.commands.open(() => audience() !== 'headless');
    await reapRun(this.#records, this.#checkout);
    const stopWatching = watchForSleep(this.log);
    try {
      await finishSettingUp(this.#records, this.state.plan, new AbortController().signal);
      await drive(this.log, {
        protocol: (name) => this.#lookUp(this.state, name),
        agents: this.#standIns ?? this.#agents,
        workspace: this.#workspace,
        runProof: (request, signal) =>
          this.#workspace.proofs.run(request, this.commands.refusalFor(request.proof.role, signal), signal),
        startService: () => this.#startService(),
        audience,
        onAudienceChange: (listener) => {
          this.#onAudienceChange = listener;
        },
      });
    } finally {
      this.commands.close();
      stopWatching();
      await this.#service?.close();
      this.#service = null;
      this.#releaseCheckoutIfFinished();
      await (this.state.outcome ? this.#workspace.removeCopies() : this.#workspace.close());
    }
  }

  /** A command that stops agents or moves files is answered when that has happened. With `isIdle`, no `work` is there to do it. */
  async command(command: Command, { isIdle = false } = {}): Promise<string> {
    try {
      const give = (): Promise<string> => {
        if (needsCheckout(this.state, command)) this.#claimCheckout();
        return submit(this.log, this.#workspace, this.#lookUp, command);
      };
      // A commit or a push takes a while, and nothing may reopen the run in the middle of one.
      const message = await (this.state.outcome ? this.#afterTheEnd.run(give) : give());
      if (isIdle) await settleCommands(this.log, this.#workspace);
      await this.log.until(({ controls, questions }) => {
        const hasFailed = questions.some(({ kind }) => kind === 'fault');
        return !controls.stopping && (controls.restoring === null || hasFailed);
      });
      return message + recoveryHint(this.state, command);
    } finally {
      this.#releaseCheckoutIfFinished();
    }
  }

  noteAudienceChange(): void {
    this.#onAudienceChange();
  }

  vitals(): Vitals {
    return this.#agents.vitals();
  }

  pane(role: string): Emulator {
    return this.#panes.of(role);
  }

  subscribe(listener: (events: Event[]) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  close(): void {
    this.#checkout?.release();
    this.log.close();
  }

  async #startService(): Promise<void> {
    const { log } = this;
    const hooks = this.#lookUp(this.state).unstable;
    if (this.#service || !hooks?.startService) return;
    this.#service = await hooks.startService({
      state: log.state,
      records: this.#records.folder,
      commands: this.commands,
      subscribe: (listener) => this.subscribe((events) => events.length > 0 && listener(events)),
      command: (command) => this.command(command),
      keep: (name, value) => log.record({ type: 'memo.kept', name, value }),
      warn: (text) => warnIfPossible(log, text),
      print: (role, line) => this.#panes.print(role, line),
    });
  }

  /** Nothing that watches a run may break it. */
  #tell(events: Event[]): void {
    for (const listener of this.#listeners) {
      try {
        listener(events);
      } catch (error) {
        console.error(error);
      }
    }
  }

  #claimCheckout(): void {
    this.#checkout ??= claimCheckout(this.#records, this.state.plan.repository.root);
  }

  #releaseCheckoutIfFinished(): void {
    if (this.state.outcome === null) return;
    this.#checkout?.release();
    this.#checkout = null;
  }
}
