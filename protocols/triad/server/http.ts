import type { HttpBindings } from '@hono/node-server';
import { prose, replies, userInput, z } from 'enbanc';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';

const LONGEST_SESSION_ID = 200;

export interface Env {
  Bindings: HttpBindings;
  Variables: {
    /** Aborts when the client hangs up. */
    signal: AbortSignal;
    body: string;
    /** For the pane that shows the request: who sent it, and what it came to. */
    session?: string;
    summary?: string;
  };
}

export const sessionSchema = z.string().trim().min(1).max(LONGEST_SESSION_ID);

export function keyword<const Word extends string>(words: readonly Word[]) {
  return z.string().trim().toLowerCase().pipe(z.enum(words));
}

export function refusal(status: ContentfulStatusCode, message: string): HTTPException {
  return new HTTPException(status, { message });
}

export function hostLeft(): HTTPException {
  return refusal(503, 'The host is leaving, and has not recorded this. Send it again after `enbanc resume`.');
}

/** Reads the body as JSON, whatever its content type. An empty body counts as `{}`, and a null field as left out. */
export function bodyOf<Schema extends z.ZodType>(context: Context<Env>, schema: Schema) {
  const json = parseJson(context.var.body);
  if (!replies.isObject(json)) throw refusal(400, 'The body must be a JSON object.');
  return fieldsOf(context, schema, replies.withoutNulls(json), 'The body');
}

export function fieldsOf<Schema extends z.ZodType>(
  context: Context<Env>,
  schema: Schema,
  fields: Record<string, unknown>,
  where: string,
): z.output<Schema> {
  context.set('session', sessionSchema.safeParse(fields.session_id).data);
  try {
    return userInput.parseInput(schema, fields, where);
  } catch (error) {
    throw refusal(400, prose.errorMessage(error));
  }
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trim() || '{}');
  } catch (error) {
    throw refusal(400, `The body is not JSON: ${prose.errorMessage(error)}`);
  }
}
