import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { prose, UsageError, unstable } from 'enbanc';
import { Hono, type MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { settingsSchema } from '../settings.ts';
import { ROLES } from '../state.ts';
import { type Env, refusal } from './http.ts';
import { PendingTurns } from './pending-turns.ts';
import { clientRoutes, operatorRoutes, type Parts } from './routes.ts';
import { Sessions } from './sessions.ts';
import { Watch } from './watch.ts';

const LARGEST_BODY_BYTES = 1024 * 1024;
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;
const ADDRESS = '127.0.0.1';
/** How long the last answers have to go out before open connections are cut off. */
const CLOSING_MS = 1000;

export interface Server {
  turns: PendingTurns;
  close(): Promise<void>;
}

export async function listen(host: unstable.ServiceHost): Promise<Server> {
  const settings = settingsSchema.parse(host.state.plan.settings);
  const watch = new Watch(host);
  const sessions = new Sessions(host);
  const turns = new PendingTurns(host, watch);
  const app = makeApp({ host, settings, watch, sessions, turns });
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(settings.port, ADDRESS), 'listening');
  } catch (error) {
    watch.close();
    throw cannotListen(settings.port, error);
  }
  server.on('error', (error) => host.warn(`The server for clients had an error: ${error.message}`));
  for (const role of ROLES.filter((each) => sessions.isExternal(each))) {
    host.print(role, `A client plays ${role}, through http://${ADDRESS}:${settings.port}`);
  }

  return {
    turns,
    async close() {
      watch.close();
      const cutOff = setTimeout(() => server.closeAllConnections(), CLOSING_MS);
      await once(server.close(), 'close');
      clearTimeout(cutOff);
    },
  };
}

function cannotListen(port: number, error: unknown): Error {
  const isBusy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
  return new Error(
    `${isBusy ? `Port ${port} is in use` : `Port ${port} cannot be opened (${prose.errorMessage(error)})`}, so no client can connect.\n` +
      'Free it and try again, or start a new run with another `port` under [triad] in enbanc.toml.',
  );
}

function makeApp(parts: Parts): Hono<Env> {
  const app = new Hono<Env>();
  app.use(showInPane(parts), refuseBrowsers, readBody, awaitBase(parts));
  app.route('/', clientRoutes(parts));
  app.route('/', operatorRoutes(parts));
  app.notFound((context) =>
    context.json({ error: `There is no ${context.req.method} ${context.req.path}.` }, 404),
  );
  app.onError((error, context) => {
    const refused = error instanceof UsageError ? 409 : 500;
    return context.json({ error: error.message }, error instanceof HTTPException ? error.status : refused);
  });
  return app;
}

function showInPane({ host, sessions }: Parts): MiddlewareHandler<Env> {
  return async (context, next) => {
    const hangUp = new AbortController();
    context.env.outgoing.once('close', () => hangUp.abort());
    context.set('signal', hangUp.signal);
    await next();
    // An idle connection would keep the host's process from exiting.
    context.header('connection', 'close');

    const { session, summary } = context.var;
    const role = session === undefined ? null : sessions.roleOf(session);
    const { status } = context.res;
    if (role === null || status === 204) return;
    const words = [context.req.method, context.req.path, status, summary];
    host.print(role, words.filter(Boolean).join(' '));
    if (context.error) host.print(role, `  ${context.error.message}`);
  };
}

/** A web page can reach a loopback port, directly or through a name of its own that points there. */
const refuseBrowsers: MiddlewareHandler<Env> = async ({ req }, next) => {
  if (req.header('origin') !== undefined) throw refusal(403, 'A request with an Origin header is refused.');
  if (!OWN_HOST.test(req.header('host') ?? ''))
    throw refusal(403, 'The Host must be 127.0.0.1 or localhost.');
  await next();
};

/** Hono's `bodyLimit` fails on a request with no Content-Length, unless it may replace the global `Request`. */
const readBody: MiddlewareHandler<Env> = async (context, next) => {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of context.env.incoming) {
    size += chunk.length;
    if (size <= LARGEST_BODY_BYTES) chunks.push(chunk);
  }
  if (size > LARGEST_BODY_BYTES) throw refusal(413, 'The body is over 1 MB. Put long text in the artifact.');
  context.set('body', Buffer.concat(chunks).toString());
  await next();
};

/** A client starts work at its first answer, and what it wrote before the run's base was taken would go unjudged. */
function awaitBase({ host: { state }, watch }: Parts): MiddlewareHandler<Env> {
  return async (context, next) => {
    await watch.until(() => state.base !== null || unstable.needsPerson(state), context.var.signal);
    await next();
  };
}
