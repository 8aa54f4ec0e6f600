import * as z from 'zod';

const count = z.number().catch(0);

export const toolSchema = z.object({
  tool: z.string(),
  state: z.object({
    status: z.string(),
    input: z.record(z.string(), z.unknown()).catch({}),
    output: z.string().catch(''),
    error: z.string().catch(''),
    metadata: z.object({ exit: z.number() }).catch({ exit: 0 }),
  }),
});

export const stepSchema = z.object({
  reason: z.string(),
  cost: count,
  tokens: z
    .object({
      input: z.number(),
      output: z.number(),
      reasoning: count,
      cache: z.object({ read: count, write: count }).catch({ read: 0, write: 0 }),
    })
    .nullable()
    .catch(null),
});

export const errorSchema = z.object({
  name: z.string(),
  data: z.object({ message: z.string().optional(), statusCode: z.number().optional() }).catch({}),
});

/** The lines of `opencode run --format json`, and the last, which our plugin adds. */
export const lineSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('step_start'), sessionID: z.string() }),
  z.object({ type: z.literal('text'), part: z.object({ text: z.string() }) }),
  z.object({ type: z.literal('tool_use'), part: toolSchema }),
  z.object({ type: z.literal('step_finish'), part: stepSchema }),
  z.object({ type: z.literal('error'), error: errorSchema }),
  z.object({
    type: z.literal('session.status'),
    properties: z.object({
      sessionID: z.string(),
      status: z.discriminatedUnion('type', [
        z.object({ type: z.enum(['busy', 'idle']) }),
        z.object({ type: z.literal('retry'), message: z.string(), next: z.number() }),
      ]),
    }),
  }),
]);
