import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'enbanc';
import { Hono, type MiddlewareHandler } from 'hono';
import { timingSafeEqual } from 'hono/utils/buffer';
import { NEXT_CYCLE, openHumanGate } from '../human-gate.ts';
import { recall } from '../memos.ts';
import { TOKEN_FILE } from '../settings.ts';
import { standingOf } from '../standing.ts';
import type { Parts } from './app.ts';
import { bodyOf, type Env, refusal } from './http.ts';

const gateSchema = z.object({ message: z.string().optional() });
const answerSchema = z.object({ id: z.int(), allow: z.boolean(), reason: z.string().optional() });

export function operatorRoutes(parts: Parts): Hono<Env> {
  const { venue, watch } = parts;
  const { state } = venue;
  const routes = new Hono<Env>();
  const operator = requireToken(parts);

  routes.post('/gate', operator, async (context) => {
    const { message } = bodyOf(context, gateSchema);
    // The state is that from the moment of `close`, and the question comes once the commits are checked.
    if (standingOf(state).phase === 'awaiting_human') await watch.untilSettled(context.var.signal);
    const question = openHumanGate(state);
    if (!question) throw refusal(409, 'The run does not wait at the human gate. See `enbanc status`.');
    await venue.command({ name: 'answer', question: question.id, choice: NEXT_CYCLE, text: message });
    await watch.untilSettled(context.var.signal);
    return context.json({ state: standingOf(state).phase });
  });

  routes.post('/answer', operator, async (context) => {
    const { id, allow, reason } = bodyOf(context, answerSchema);
    if (!venue.commands.pending().some((waiting) => waiting.id === id)) {
      throw refusal(404, `No command waits as ${id}. See GET /state.`);
    }
    await venue.command({
      name: 'answer',
      question: `q${id}`,
      choice: allow ? 'allow' : 'deny',
      text: reason,
    });
    return context.json({});
  });

  routes.post('/reset', operator, async (context) => {
    await venue.command({ name: 'act', action: 'reset' });
    return context.json({ state: standingOf(state).phase });
  });

  routes.post('/rollback', operator, async (context) => {
    if (recall(state, 'triad/snapshot') !== null) await watch.untilSettled(context.var.signal);
    await venue.command({ name: 'act', action: 'rollback' });
    await watch.untilSettled(context.var.signal);
    return context.json({ state: standingOf(state).phase });
  });

  return routes;
}

function requireToken({ venue, settings }: Parts): MiddlewareHandler<Env> {
  const token = loadToken(join(venue.records, TOKEN_FILE));
  return async (context, next) => {
    const given = /^bearer\s+(\S+)\s*$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
    if (settings.openOperatorRoutes || (await timingSafeEqual(given, token))) return next();
    context.header('www-authenticate', 'Bearer');
    throw refusal(401, `This route is the operator's. It needs the bearer token in the run's ${TOKEN_FILE}.`);
  };
}

/** It stays the same for every host of a run. */
function loadToken(path: string): string {
  const kept = existsSync(path) ? readFileSync(path, 'utf8').trim() : '';
  if (kept !== '') return kept;
  const token = randomBytes(24).toString('hex');
  writeFileSync(path, `${token}\n`, { mode: 0o600 });
  return token;
}
