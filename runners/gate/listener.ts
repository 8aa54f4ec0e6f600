import { createServer, type Socket } from 'node:net';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { adapterFor } from '../agents/index.ts';
import type { TurnGate, TurnRequest } from '../contract.ts';
import { parseJson } from '../stream/json.ts';

/** What the hooks of Claude Code, Codex and Gemini CLI are given. OpenCode's plugin sends the same. */
const inputSchema = z.object({
  cwd: z.string(),
  tool_input: z.object({ command: z.string(), dir_path: z.string().nullish() }),
});

const UNREADABLE = 'Enbanc’s command gate could not read this call, so it was not run.';

/** Answers one turn's hooks. The returned function stops, and takes back whatever still waits. */
export function openGate({ gate, agent }: TurnRequest): () => void {
  const dialect = adapterFor(agent)?.gateDialect;
  if (!gate || !dialect) return () => {};
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    const caller = new AbortController();
    sockets.add(socket);
    socket.on('close', () => {
      sockets.delete(socket);
      caller.abort();
    });
    createInterface({ input: socket })
      .on('error', () => socket.destroy())
      .once('line', (line) => {
        refusalOf(line, gate, caller.signal).then(
          (refusal) => socket.end(`${JSON.stringify(dialect(refusal))}\n`),
          () => socket.destroy(),
        );
      });
  });
  // With nobody listening, every hook denies.
  server.on('error', () => {});
  server.listen(gate.socket);
  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}

async function refusalOf(line: string, gate: TurnGate, signal: AbortSignal): Promise<string | null> {
  const input = inputSchema.safeParse(parseJson(line));
  if (!input.success) return UNREADABLE;
  const { cwd, tool_input: call } = input.data;
  return gate.refusal({ line: call.command, cwd: resolve(cwd, call.dir_path ?? '') }, signal);
}
