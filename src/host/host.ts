import { setTimeout as sleep } from 'node:timers/promises';
import { failureMessage } from '../base/disk-errors.ts';
import { UsageError } from '../base/errors.ts';
import type { Command } from '../engine/controls/command.ts';
import type { Ports } from '../engine/ports.ts';
import { needsPerson } from '../engine/state/queries.ts';
import type { RunState } from '../engine/state/state.ts';
import { holderOf, type Lock, tryLock } from '../runs/lock.ts';
import type { RunRecords } from '../runs/records.ts';
import { Attachment } from './attachment.ts';
import { STOP_SIGNALS } from './launch/new-run.ts';
import { notifyAbout } from './notifications/notify.ts';
import type { LiveRun, OpenScreen, Terminal } from './screen.ts';
import { type ClientChannel, newSocketPath, serve } from './server.ts';
import { Session } from './session.ts';
import type { TerminalInfo } from './wire.ts';

export interface HostOptions {
  records: RunRecords;
  /** Who is there while no terminal is attached. */
  unattended: 'detached' | 'waiting' | 'headless';
  /** A terminal is about to attach. The run starts when it has, so that panes open at their real size. */
  expectsTerminal: boolean;
  /** False for a run that nobody waits for by itself. */
  notifies?: boolean;
  loadScreen(): Promise<OpenScreen>;
  /** Called once the host takes commands, before any work. */
  onReady(run: LiveRun): void;
}

const TERMINAL_PATIENCE_MS = 20_000;
const LOCK_RETRY_MS = 50;

/** Hosts a run in this process, until it is over and nobody is attached, or a headless run needs a person. */
export async function hostRun(options: HostOptions): Promise<RunState> {
  const socket = newSocketPath();
  const lock = await lockRun(options.records, socket);
  try {
    const session = new Session(options.records);
    try {
      await new Host(session, options).live(socket);
      return session.state;
    } finally {
      session.close();
    }
  } finally {
    lock.release();
  }
}

/** Waits out a process that is recording a command, and refuses to be a second host. */
async function lockRun({ lock: folder, id }: RunRecords, socket: string): Promise<Lock> {
  for (;;) {
    const lock = tryLock(folder, { run: id, socket });
    if (lock) return lock;
    const holder = holderOf(folder);
    if (holder?.socket) {
      throw new UsageError(`${id} already has a host (pid ${holder.pid}). Use \`enbanc attach ${id}\`.`);
    }
    await sleep(LOCK_RETRY_MS);
  }
}

class Host {
  readonly #session: Session;
  readonly #options: HostOptions;
  #attachment: Attachment | null = null;
  #isExpectingTerminal: boolean;
  #onChange: () => void = () => {};

  constructor(session: Session, options: HostOptions) {
    this.#session = session;
    this.#options = options;
    this.#isExpectingTerminal = options.expectsTerminal;
    session.subscribe(() => this.#onChange());
  }

  async live(socket: string): Promise<void> {
    const session = this.#session;
    const stopServing = await serve(socket, {
      vitals: () => session.vitals(),
      command: (command) => this.#command(command),
      gate: session.commands,
      attach: (channel, terminal) => this.#attach(channel, terminal),
    });
    const stop = (): void => this.#stopOnSignal();
    for (const signal of STOP_SIGNALS) process.on(signal, stop);
    const stopNotifying = this.#options.notifies === false ? null : notifyAbout(session, session.log);
    const patience = setTimeout(() => this.#expectNoTerminal(), TERMINAL_PATIENCE_MS);
    try {
      this.#options.onReady(session);
      await this.#until(() => !this.#isExpectingTerminal);
      await this.#workWhileWanted();
    } catch (error) {
      // The host's own log may be on the disk that has failed.
      this.#attachment?.abandon(failureMessage(error));
      throw error;
    } finally {
      clearTimeout(patience);
      for (const signal of STOP_SIGNALS) process.off(signal, stop);
      await stopServing();
      await stopNotifying?.();
    }
  }

  async #workWhileWanted(): Promise<void> {
    const { state } = this.#session;
    const audience: Ports['audience'] = () => (this.#attachment ? 'attached' : this.#options.unattended);
    for (;;) {
      // An attached operator can reopen a finished run, by a rewind.
      await this.#until(() => state.outcome === null || this.#attachment === null);
      if (state.outcome) return;
      await this.#session.work(audience);
      // A command may have come while the work was winding down, and it must not be left half done.
      const isStuck = needsPerson(state) && state.controls.restoring === null;
      if (isStuck && audience() === 'headless') return;
    }
  }

  #command(command: Command): Promise<string> {
    const answer = this.#session.command(command);
    this.#expectNoTerminal();
    return answer;
  }

  /** The newest terminal takes over. */
  #attach(channel: ClientChannel, terminal: TerminalInfo): void {
    const attachment = new Attachment(channel, () => {
      if (this.#attachment === attachment) this.#attachment = null;
      this.#session.noteAudienceChange();
      this.#expectNoTerminal();
    });
    const previous = this.#attachment;
    this.#attachment = attachment;
    previous?.leave('Another terminal has taken over.');
    const { records, loadScreen } = this.#options;
    const loading = loadScreen().then((open) => (shown: Terminal) => open(shown, this.#session, records));
    // The first frame is painted in the event loop's next round, and work would hold that up.
    attachment.show(loading, terminal).then(() => setImmediate(() => this.#expectNoTerminal()));
  }

  #stopOnSignal(): void {
    const { state, log } = this.#session;
    if (state.outcome === null && !state.controls.stopping) log.record({ type: 'operator.stopped' });
    this.#attachment?.leave('The host was told to end.');
    this.#expectNoTerminal();
  }

  #expectNoTerminal(): void {
    this.#isExpectingTerminal = false;
    this.#onChange();
  }

  async #until(isMet: () => boolean): Promise<void> {
    while (!isMet()) {
      await new Promise<void>((resolve) => {
        this.#onChange = resolve;
      });
    }
  }
}
