import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { anthropic } from './anthropic.ts';
import { google } from './google.ts';
import { openai } from './openai.ts';
import { openaiChat } from './openai-chat.ts';
import type { Dialect, ModelRequest, Script, Step } from './script.ts';

const DIALECTS: Record<string, Dialect> = {
  messages: anthropic,
  responses: openai,
  completions: openaiChat,
  streamGenerateContent: google,
};

export interface MockModel {
  url: string;
  /** Those that took a step, in order. */
  requests: ModelRequest[];
  /** Replaces the script. */
  play(script: Script): void;
  close(): void;
}

/** A scripted model API on loopback. It checks no keys. */
export async function startMockModel(script: Script): Promise<MockModel> {
  const requests: ModelRequest[] = [];
  let nextStep = player(script);
  let answers = 0;

  async function serve(incoming: IncomingMessage, response: ServerResponse) {
    const path = incoming.url?.split('?')[0] ?? '';
    const dialect = DIALECTS[path.split(/[/:]/).at(-1) ?? ''];
    if (!dialect || incoming.method !== 'POST') return sendJson(response, 404, { error: 'not mocked' });
    const request = parseRequest(path, await readText(incoming));
    // A request without tools is the agent's own business, such as finding a title.
    const isAside = request.tools.length === 0;
    if (!isAside) requests.push(request);
    const step = isAside ? { text: 'A title' } : nextStep(request);

    if ('hang' in step) return;
    if ('error' in step) {
      const { status, body } = dialect.error(step.error);
      return sendJson(response, status, step.body ?? body, step.headers);
    }
    await step.after;
    const tool = step.shell ? dialect.shellCall(step.shell, request.tools) : step.tool;
    const events = dialect.events({ ...step, tool }, step.model ?? request.model, ++answers);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(events.map(serverSentEvent).join(''));
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      // An agent that is ended may hang up halfway through a request. Any other fault is the test's.
      if (incoming.complete) throw error;
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    play(newScript) {
      nextStep = player(newScript);
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function player(script: Script): (request: ModelRequest) => Step {
  if (typeof script === 'function') return script;
  let played = 0;
  return () => script[Math.min(played++, script.length - 1)];
}

function parseRequest(path: string, body: string): ModelRequest {
  const { model = path.match(/models\/(.+):/)?.[1], tools = [] } = JSON.parse(body);
  const offered = tools.flatMap((tool) => tool.functionDeclarations ?? tool.function ?? tool);
  return { model, tools: offered.map((tool) => tool.name ?? tool.type), body };
}

function serverSentEvent(event: { type?: string }): string {
  const name = event.type ? `event: ${event.type}\n` : '';
  return `${name}data: ${JSON.stringify(event)}\n\n`;
}

function sendJson(response: ServerResponse, status: number, body: object, headers = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify(body));
}
