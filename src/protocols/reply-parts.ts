import * as z from 'zod';

// A reply that fails goes back to the model with these messages, so each says what to send.
export const flagSchema = z.boolean({ error: 'must be true or false, without quotes' });
export const textSchema = z.string({ error: 'must be a string' });

export const findingShape = {
  text: z.string({ error: 'must be a string that says what is wrong' }).trim().min(1),
  blocking: flagSchema,
  file: textSchema.optional(),
  line: z.int({ error: 'must be one line number, such as 12, or be left out' }).min(1).optional(),
  id: aside(z.string()),
};

/** Drops unknown fields, and takes null for a field left out. */
export function replyObject<Shape extends z.ZodRawShape>(shape: Shape) {
  const fields = z.object(shape, {
    error: `must be a JSON object with the fields ${Object.keys(shape).join(', ')}`,
  });
  return z.preprocess((value) => (isObject(value) ? withoutNulls(value) : value), fields);
}

/** A field that is not worth another turn: when it is malformed it counts as left out. */
export function aside<Schema extends z.ZodType>(schema: Schema) {
  return schema.optional().catch(undefined).optional();
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function withoutNulls(fields: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));
}
