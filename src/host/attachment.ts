import { errorMessage } from '../base/errors.ts';
import type { Screen, Terminal } from './screen.ts';
import type { Channel, Reply, Request, TerminalInfo } from './wire.ts';

/** A terminal that shows the run. Whatever goes wrong in its screen detaches it, and the run goes on. */
export class Attachment {
  readonly #channel: Channel<Request, Reply>;
  readonly #onGone: () => void;
  #screen: Screen | null = null;
  #isGone = false;

  constructor(channel: Channel<Request, Reply>, onGone: () => void) {
    this.#channel = channel;
    this.#onGone = onGone;
    channel.socket.once('close', () => this.leave(null));
  }

  async show(loading: Promise<(terminal: Terminal) => Screen>, info: TerminalInfo): Promise<void> {
    const channel = this.#channel;
    const terminal: Terminal = {
      ...info,
      write: (output) => channel.sendBytes(Buffer.from(output)),
      isBackedUp: () => channel.socket.writableNeedDrain,
      onDrain: (listener) => channel.socket.once('drain', listener),
      suspend: () => channel.send({ type: 'suspend' }),
      edit: (path, line) => channel.send({ type: 'edit', path, line }),
      copy: (text) => channel.send({ type: 'copy', text }),
      // Not at once: a screen may ask to leave from inside its own rendering.
      leave: (why) => setImmediate(() => this.leave(why)),
    };
    // Keys and resizes that come while the screen loads are handled after it, in their order.
    const opened = loading.then(
      (openScreen) => this.#guard(() => this.#open(() => openScreen(terminal))),
      (error: unknown) => this.#fail(error),
    );
    channel.onBytes = (bytes) => opened.then(() => this.#guard(() => this.#screen?.input(bytes)));
    channel.onMessage = (message) => {
      if (message.type === 'resize') opened.then(() => this.#guard(() => this.#screen?.resize(message.size)));
    };
    await opened;
  }

  leave(why: string | null): void {
    if (this.#isGone) return;
    this.#isGone = true;
    this.#guard(() => this.#screen?.close());
    this.#screen = null;
    this.#channel.send({ type: 'leave', why });
    this.#channel.close();
    this.#onGone();
  }

  /** The run cannot go on, and its host is about to leave. */
  abandon(message: string): void {
    this.#channel.send({ type: 'failed', message });
    this.leave(null);
  }

  #open(openScreen: () => Screen): void {
    if (!this.#isGone) this.#screen = openScreen();
  }

  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    console.error(error);
    this.leave(`The screen failed: ${errorMessage(error)}`);
  }
}
