import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ClientContext,
  client,
  methods,
  ndJsonStream,
  RequestError,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type SessionNotification,
  type ToolCallUpdate,
} from '@agentclientprotocol/sdk';
import type { ClientJob, ClientLine } from '../messages.ts';
import { updatedCall } from '../tool-call.ts';
import { refusalOf } from './permissions.ts';
import { openSession } from './session.ts';

// A program of its own: it takes one agent through one turn, and prints what happens as JSON Lines.

/** How long an agent gets to save its session and leave, once its input is closed. */
const FAREWELL_MS = 1500;
const CANCELLED: RequestPermissionResponse = { outcome: { outcome: 'cancelled' } };

const job: ClientJob = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8'));
const prompt = readFileSync(0, 'utf8');
const cancelled = new Promise<RequestPermissionResponse>((resolve) =>
  process.on('SIGINT', () => resolve(CANCELLED)),
);
/** A request for permission may name its call by id alone. */
const calls = new Map<string, ToolCallUpdate>();
/** Before the prompt, updates replay a resumed session's history, whose old answer must not pass for the new. */
let isPrompted = false;

const [program = '', ...args] = job.command;
const child = spawn(program, args);
const ended = once(child, 'exit').then(
  ([code, signal]) => (signal ? `it was killed by ${signal}` : `it exited with code ${code}`),
  (error: Error) => error.message,
);
// The connection reports an agent that has gone.
child.stdin.on('error', () => {});
createInterface({ input: child.stderr }).on('line', (text) => print({ type: 'stderr', text }));

try {
  await client({ name: 'enbanc' })
    .onNotification(methods.client.session.update, ({ params }) => noteUpdate(params))
    .onRequest(methods.client.session.requestPermission, ({ params }) =>
      Promise.race([cancelled, decide(params)]),
    )
    .connectWith(
      ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream),
      takeTurn,
    );
} catch (error) {
  print(await errorLine(error as Error));
}
child.stdin.end();
await Promise.race([ended, sleep(FAREWELL_MS)]);
process.exit(0);

async function takeTurn(agent: ClientContext): Promise<void> {
  const { id: sessionId, model } = await openSession(agent, job);
  print({ type: 'session', id: sessionId, model });
  isPrompted = true;
  cancelled.then(() => agent.notify(methods.agent.session.cancel, { sessionId })).catch(() => {});
  const reply = await agent.request(methods.agent.session.prompt, {
    sessionId,
    prompt: [{ type: 'text', text: prompt }],
  });
  print({ type: 'reply', reply });
}

function noteUpdate({ update }: SessionNotification): void {
  if (!isPrompted) return;
  if (update.sessionUpdate === 'tool_call' || update.sessionUpdate === 'tool_call_update') remember(update);
  print({ type: 'update', update });
}

function remember(update: ToolCallUpdate): ToolCallUpdate {
  const call = updatedCall(calls.get(update.toolCallId), update);
  calls.set(call.toolCallId, call);
  return call;
}

/** Options are chosen by kind, as each agent has ids of its own. "Always" would let later calls past the gate. */
async function decide({ toolCall, options }: RequestPermissionRequest): Promise<RequestPermissionResponse> {
  const call = remember(toolCall);
  // Some agents announce a call in no other way.
  print({ type: 'update', update: { ...call, sessionUpdate: 'tool_call', status: 'pending' } });
  const reason = await refusalOf(call, job);
  print(
    reason === null
      ? {
          type: 'update',
          update: { sessionUpdate: 'tool_call_update', toolCallId: call.toolCallId, status: 'in_progress' },
        }
      : { type: 'denied', title: call.title ?? '', reason },
  );
  const option = options.find(({ kind }) => kind === (reason === null ? 'allow_once' : 'reject_once'));
  return option ? { outcome: { outcome: 'selected', optionId: option.optionId } } : CANCELLED;
}

async function errorLine(error: Error): Promise<ClientLine> {
  if (error instanceof RequestError) {
    const details = error.data === undefined ? '' : ` ${JSON.stringify(error.data)}`;
    return { type: 'error', message: error.message + details, code: error.code };
  }
  // How an agent ended says more than that its connection closed.
  const how = child.stdout.readable ? null : await Promise.race([ended, sleep(FAREWELL_MS, null)]);
  return { type: 'error', message: how ? `${error.message} (${how})` : error.message, code: null };
}

function print(line: ClientLine): void {
  console.log(JSON.stringify(line));
}
