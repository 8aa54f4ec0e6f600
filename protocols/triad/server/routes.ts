import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type unstable, z } from 'enbanc';
import { Hono, type MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { type Settings, TOKEN_FILE } from '../settings.ts';
import {
  lastNote,
  latestCandidate,
  NEXT_CYCLE,
  openHumanGate,
  progressOf,
  ROLES,
  reviewSnapshot,
} from '../state.ts';
import { bodyOf, type Env, fieldsOf, hostLeft, keyword, refusal, sessionSchema } from './http.ts';
import { type PendingTurns, reportSchema } from './pending-turns.ts';
import type { Sessions } from './sessions.ts';
import type { Watch } from './watch.ts';

/** What the routes and the middleware work with. */
export interface Parts {
  host: unstable.ServiceHost;
  settings: Settings;
  watch: Watch;
  sessions: Sessions;
  turns: PendingTurns;
}

const LONGEST_WAIT_S = 86_400;
const NO_WAIT = `must be a number of seconds, from 0 to ${LONGEST_WAIT_S}.`;

const registrationSchema = z.object({ role: keyword(ROLES), session_id: sessionSchema });
const pollSchema = z.object({
  session_id: sessionSchema,
  wait: z.coerce.number(NO_WAIT).min(0, NO_WAIT).max(LONGEST_WAIT_S, NO_WAIT).default(0),
});
const noteSchema = z.object({ session_id: sessionSchema, message: z.string() });
const snapshotSchema = z.object({
  sha: z
    .string()
    .trim()
    .regex(/^[0-9a-f]{4,64}$/i, 'is no commit id. Send what `git rev-parse HEAD` prints.'),
});
const standInSchema = z.object({ commit: z.boolean().default(true) });
const execSchema = z.object({
  session_id: sessionSchema.optional(),
  argv: z.array(z.string()).min(1),
  check: z.boolean().default(false),
});
const cancelSchema = z.object({ session_id: sessionSchema, id: z.int().optional() });
const gateSchema = z.object({ message: z.string().optional() });
const answerSchema = z.object({ id: z.int(), allow: z.boolean(), reason: z.string().optional() });

export function clientRoutes({ host, watch, sessions, turns }: Parts): Hono<Env> {
  const { state, commands } = host;
  const routes = new Hono<Env>();

  routes.post('/register', async (context) => {
    const { role, session_id } = bodyOf(context, registrationSchema);
    // The operator may first have to answer for a dirty checkout.
    if (!(await watch.until(() => state.base !== null, context.var.signal))) throw hostLeft();
    sessions.register(role, session_id);
    context.set('summary', session_id);
    return context.json({ role, session_id });
  });

  routes.get('/next', async (context) => {
    const { session_id, wait } = fieldsOf(context, pollSchema, context.req.query(), 'The query');
    const role = sessions.requireRole(session_id);
    const instruction = await turns.next(role, session_id, wait * 1000, context.var.signal);
    context.set('summary', instruction?.action);
    return instruction ? context.json(instruction) : context.body(null, 204);
  });

  routes.post('/done', async (context) => {
    const report = bodyOf(context, reportSchema);
    context.set('summary', report.message ? `${report.action}: ${report.message}` : report.action);
    await turns.done(sessions.requireRole(report.session_id), report, context.var.signal);
    return context.json({ state: progressOf(state).phase });
  });

  routes.post('/note', async (context) => {
    const { session_id, message } = bodyOf(context, noteSchema);
    await host.command({ name: 'remark', from: session_id, text: message });
    return context.json({});
  });

  routes.post('/snapshot', (context) => {
    const { commit } = bodyOf(context, standInSchema);
    const sha = commit ? bodyOf(context, snapshotSchema).sha : latestCandidate(state)?.commit;
    if (!sha) throw refusal(409, 'No work has been submitted yet. GET /next for what to do now.');
    if (!commit) host.keep('triad/stand-in', sha);
    host.keep('triad/snapshot', sha);
    host.keep('triad/snapshot-round', state.iteration);
    context.set('session', sessions.holderOf('reviewer') ?? undefined);
    context.set('summary', sha.slice(0, 12));
    return context.json({});
  });

  routes.post('/exec', async (context) => {
    const { session_id: session = null, argv, check } = bodyOf(context, execSchema);
    const request = { argv, session, role: session === null ? null : sessions.roleOf(session) };
    const verdict = check ? commands.dryRun(request) : await commands.decide(request, context.var.signal);
    context.set('summary', `${verdict.verdict}: ${argv.join(' ')}`);
    return context.json(verdict);
  });

  routes.post('/cancel', (context) => {
    const { session_id, id } = bodyOf(context, cancelSchema);
    const cancelled = commands.cancel(session_id, id);
    if (id !== undefined && cancelled.length === 0) {
      throw refusal(404, `${session_id} has no command waiting as ${id}. See GET /state.`);
    }
    return context.json({ cancelled });
  });

  routes.get('/state', (context) => {
    const { phase, cycle, lastRequest } = progressOf(state);
    return context.json({
      state: phase,
      cycle,
      worker: sessions.holderOf('worker'),
      reviewer: sessions.holderOf('reviewer'),
      last_request: lastRequest,
      snapshot_sha: reviewSnapshot(state),
      last_message: lastNote(state),
      escalations: commands.pending().map(({ id, session, argv }) => ({ id, session_id: session, argv })),
    });
  });

  return routes;
}

export function operatorRoutes(parts: Parts): Hono<Env> {
  const { host, watch } = parts;
  const { state } = host;
  const routes = new Hono<Env>();
  const operator = requireToken(parts);

  routes.post('/gate', operator, async (context) => {
    const { message } = bodyOf(context, gateSchema);
    // The phase is `awaiting_human` as soon as `close` is reported, but the question comes only after the commits.
    if (progressOf(state).phase === 'awaiting_human') await watch.untilSettled(context.var.signal);
    const question = openHumanGate(state);
    if (!question) throw refusal(409, 'The run does not wait at the human gate. See `enbanc status`.');
    await host.command({ name: 'answer', question: question.id, choice: NEXT_CYCLE, text: message });
    await watch.untilSettled(context.var.signal);
    return context.json({ state: progressOf(state).phase });
  });

  routes.post('/answer', operator, async (context) => {
    const { id, allow, reason } = bodyOf(context, answerSchema);
    if (!host.commands.pending().some((waiting) => waiting.id === id)) {
      throw refusal(404, `No command waits as ${id}. See GET /state.`);
    }
    await host.command({
      name: 'answer',
      question: `q${id}`,
      choice: allow ? 'allow' : 'deny',
      text: reason,
    });
    return context.json({});
  });

  routes.post('/reset', operator, async (context) => {
    await host.command({ name: 'act', action: 'reset' });
    return context.json({ state: progressOf(state).phase });
  });

  routes.post('/rollback', operator, async (context) => {
    if (reviewSnapshot(state) !== null) await watch.untilSettled(context.var.signal);
    await host.command({ name: 'act', action: 'rollback' });
    await watch.untilSettled(context.var.signal);
    return context.json({ state: progressOf(state).phase });
  });

  return routes;
}

function requireToken({ host, settings }: Parts): MiddlewareHandler<Env> {
  const token = loadToken(join(host.records, TOKEN_FILE));
  return async (context, next) => {
    const given = /^bearer\s+(\S+)\s*$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    if (settings.openOperatorRoutes || (await timingSafeEqual(given, token))) return next();
    context.header('www-authenticate', 'Bearer');
    throw refusal(401, `This route is the operator's. It needs the bearer token in the run's ${TOKEN_FILE}.`);
  };
}

/** The token is kept in a file, so that it stays the same after a resume. */
function loadToken(path: string): string {
  const kept = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
  if (kept !== '') return kept;
  const token = randomBytes(24).toString('hex');
  writeFileSync(path, `${token}\n`, { mode: 0o600 });
  return token;
}
