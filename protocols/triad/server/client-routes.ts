import { z } from 'enbanc';
import { Hono } from 'hono';
import { lastNote, recall } from '../memos.ts';
import { ROLES, standingOf } from '../standing.ts';
import type { Parts } from './app.ts';
import { bodyOf, type Env, fieldsOf, hostLeft, keyword, refusal, sessionSchema } from './http.ts';
import { reportSchema } from './report.ts';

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
const execSchema = z.object({
  session_id: sessionSchema.optional(),
  argv: z.array(z.string()).min(1),
  check: z.boolean().default(false),
});
const cancelSchema = z.object({ session_id: sessionSchema, id: z.int().optional() });

export function clientRoutes({ venue, watch, sessions, desk }: Parts): Hono<Env> {
  const { state, commands } = venue;
  const routes = new Hono<Env>();

  routes.post('/register', async (context) => {
    const { role, session_id } = bodyOf(context, registrationSchema);
    // The operator may first have to answer for a dirty checkout.
    if (!(await watch.until(() => state.base !== null, context.var.signal))) throw hostLeft();
    sessions.register(role, session_id);
    context.set('gist', session_id);
    return context.json({ role, session_id });
  });

  routes.get('/next', async (context) => {
    const { session_id, wait } = fieldsOf(context, pollSchema, context.req.query(), 'The query');
    const role = sessions.requireRole(session_id);
    const instruction = await desk.next(role, session_id, wait * 1000, context.var.signal);
    context.set('gist', instruction?.action);
    return instruction ? context.json(instruction) : context.body(null, 204);
  });

  routes.post('/done', async (context) => {
    const report = bodyOf(context, reportSchema);
    context.set('gist', report.message ? `${report.action}: ${report.message}` : report.action);
    await desk.done(sessions.requireRole(report.session_id), report, context.var.signal);
    return context.json({ state: standingOf(state).phase });
  });

  routes.post('/note', async (context) => {
    const { session_id, message } = bodyOf(context, noteSchema);
    await venue.command({ name: 'remark', from: session_id, text: message });
    return context.json({});
  });

  routes.post('/snapshot', (context) => {
    const { sha } = bodyOf(context, snapshotSchema);
    venue.keep('triad/snapshot', sha);
    context.set('session', sessions.holderOf('reviewer') ?? undefined);
    context.set('gist', sha.slice(0, 12));
    return context.json({});
  });

  routes.post('/exec', async (context) => {
    const { session_id: session = null, argv, check } = bodyOf(context, execSchema);
    const request = { argv, session, role: session === null ? null : sessions.roleOf(session) };
    const verdict = check ? commands.dryRun(request) : await commands.decide(request, context.var.signal);
    context.set('gist', `${verdict.verdict}: ${argv.join(' ')}`);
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
    const { phase, cycle, lastRequest } = standingOf(state);
    return context.json({
      state: phase,
      cycle,
      worker: sessions.holderOf('worker'),
      reviewer: sessions.holderOf('reviewer'),
      last_request: lastRequest,
      snapshot_sha: recall(state, 'triad/snapshot'),
      last_message: lastNote(state),
      escalations: commands.pending().map(({ id, session, argv }) => ({ id, session_id: session, argv })),
    });
  });

  return routes;
}
