import type { Socket } from 'node:net';
import * as z from 'zod';
import { commandSchema } from '../engine/controls/command.ts';
import { vitalsSchema } from '../engine/state/status.ts';

/** Raised when a relay and a host of different versions could no longer understand each other. */
export const WIRE_VERSION = 1;

const sizeSchema = z.object({ cols: z.number().int().positive(), rows: z.number().int().positive() });

export const terminalInfoSchema = z.object({
  size: sizeSchema,
  term: z.string(),
  /** Bits of colour: 1, 4, 8 or 24. */
  colorDepth: z.number(),
  locale: z.string(),
});
export type TerminalInfo = z.infer<typeof terminalInfoSchema>;

export const requestSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('command'), command: commandSchema }),
  z.object({ type: z.literal('vitals') }),
  /** Answered with a `verdict`, and before that with `asked` if the command waits for the operator. */
  z.object({
    type: z.literal('admit'),
    argv: z.array(z.string()).min(1),
    cwd: z.string(),
    session: z.string().nullable(),
    role: z.string().nullable(),
  }),
  z.object({ type: z.literal('cancel'), session: z.string(), id: z.number().optional() }),
  z.object({ type: z.literal('attach'), version: z.number(), terminal: terminalInfoSchema }),
  /** Also asks for the whole screen again. */
  z.object({ type: z.literal('resize'), size: sizeSchema }),
]);
export type Request = z.infer<typeof requestSchema>;

const verdictSchema = z.discriminatedUnion('verdict', [
  z.object({ verdict: z.literal('allow') }),
  z.object({ verdict: z.literal('deny'), reason: z.string(), alternative: z.string().optional() }),
]);

export const replySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('done'), message: z.string() }),
  z.object({ type: z.literal('refused'), message: z.string() }),
  z.object({ type: z.literal('failed'), message: z.string() }),
  z.object({ type: z.literal('vitals'), vitals: vitalsSchema }),
  z.object({ type: z.literal('asked'), id: z.number() }),
  z.object({ type: z.literal('verdict'), verdict: verdictSchema }),
  z.object({ type: z.literal('cancelled'), ids: z.array(z.number()) }),
  z.object({ type: z.literal('suspend') }),
  z.object({ type: z.literal('edit'), path: z.string(), line: z.number().nullable() }),
  z.object({ type: z.literal('copy'), text: z.string() }),
  z.object({ type: z.literal('leave'), why: z.string().nullable() }),
]);
export type Reply = z.infer<typeof replySchema>;

const MESSAGE = 0;
const BYTES = 1;
const HEADER_SIZE = 5;

/** A socket that carries JSON messages and a terminal's raw bytes, each framed by kind and length. */
export class Channel<Incoming, Outgoing> {
  onMessage: (message: Incoming) => void = () => {};
  onBytes: (bytes: Buffer) => void = () => {};
  /** A message that the schema does not know, as another version may send. */
  onUnknown: () => void = () => this.close();
  readonly socket: Socket;
  readonly #schema: z.ZodType<Incoming>;
  #pending: Buffer = Buffer.alloc(0);

  constructor(socket: Socket, schema: z.ZodType<Incoming>) {
    this.socket = socket;
    this.#schema = schema;
    socket.on('data', (chunk: Buffer) => this.#receive(chunk));
    // An error is followed by `close`, which is what both ends act on.
    socket.on('error', () => {});
  }

  send(message: Outgoing): void {
    this.#write(MESSAGE, Buffer.from(JSON.stringify(message)));
  }

  sendBytes(bytes: Buffer): void {
    this.#write(BYTES, bytes);
  }

  close(): void {
    this.socket.end();
  }

  #write(kind: number, payload: Buffer): void {
    if (!this.socket.writable) return;
    const header = Buffer.allocUnsafe(HEADER_SIZE);
    header.writeUInt8(kind, 0);
    header.writeUInt32BE(payload.length, 1);
    this.socket.write(Buffer.concat([header, payload]));
  }

  #receive(chunk: Buffer): void {
    this.#pending = this.#pending.length === 0 ? chunk : Buffer.concat([this.#pending, chunk]);
    while (this.#pending.length >= HEADER_SIZE) {
      const end = HEADER_SIZE + this.#pending.readUInt32BE(1);
      if (this.#pending.length < end) return;
      const kind = this.#pending.readUInt8(0);
      const payload = this.#pending.subarray(HEADER_SIZE, end);
      this.#pending = this.#pending.subarray(end);
      if (kind === BYTES) this.onBytes(payload);
      else this.#deliver(payload);
    }
  }

  #deliver(payload: Buffer): void {
    let message: Incoming;
    try {
      message = this.#schema.parse(JSON.parse(payload.toString()));
    } catch {
      this.onUnknown();
      return;
    }
    this.onMessage(message);
  }
}
