import { UsageError, unstable } from 'enbanc';
import { Hono, type MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { Settings } from '../settings.ts';
import { clientRoutes } from './client-routes.ts';
import type { Desk } from './desk.ts';
import { type Env, refusal } from './http.ts';
import { operatorRoutes } from './operator-routes.ts';
import type { Sessions } from './sessions.ts';
import type { Watch } from './watch.ts';

const LARGEST_BODY_BYTES = 1024 * 1024;
const OWN_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/i;

export interface Parts {
  venue: unstable.ServiceHost;
  settings: Settings;
  watch: Watch;
  sessions: Sessions;
  desk: Desk;
}

export function makeApp(parts: Parts): Hono<Env> {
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

function showInPane({ venue, sessions }: Parts): MiddlewareHandler<Env> {
  return async (context, next) => {
    const hangUp = new AbortController();
    context.env.outgoing.once('close', () => hangUp.abort());
    context.set('signal', hangUp.signal);
    await next();
    // An idle connection would keep a host that wants to leave.
    context.header('connection', 'close');

    const { session, gist } = context.var;
    const role = session === undefined ? null : sessions.roleOf(session);
    const { status } = context.res;
    if (role === null || status === 204) return;
    const words = [context.req.method, context.req.path, status, gist];
    venue.print(role, words.filter(Boolean).join(' '));
    if (context.error) venue.print(role, `  ${context.error.message}`);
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
function awaitBase({ venue: { state }, watch }: Parts): MiddlewareHandler<Env> {
  return async (context, next) => {
    await watch.until(() => state.base !== null || unstable.needsPerson(state), context.var.signal);
    await next();
  };
}
