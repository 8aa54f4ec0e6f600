import * as z from 'zod';

const CONDITION =
  /^\W*(after|when)\b|\b(if|once|until|unless|but|except|provided|providing|assuming|pending|subject to|as long as|contingent|condition(s|al|ally)?|caveats?|reservations?|with (\w+ )?(fix|fixes|changes))\b/i;

// A reply that fails goes back to the model with these messages, so each says what to send.
export const flagSchema = z.boolean({ error: 'must be true or false, without quotes' });
export const textSchema = z.string({ error: 'must be a string' });

/** A range, such as "12-15", "L12" or [12, 15], counts by its first line. */
export function lineSchema(least: number, error: string) {
  return z.preprocess(firstLine, z.int({ error }).min(least));
}

const LONGEST_PROOF = 100_000;

/** A bare string is taken for the command. */
export const proofSchema = z.preprocess(
  (value) => (typeof value === 'string' ? { command: value } : value),
  replyObject({
    command: z.string({ error: 'must be a shell line that fails while the finding is true' }).trim().min(1),
    files: z
      .record(z.string(), textSchema, { error: 'must be an object from relative path to text' })
      .optional(),
  }).refine((proof) => JSON.stringify(proof).length <= LONGEST_PROOF, {
    error: `must be shorter than ${LONGEST_PROOF} characters, with its files`,
  }),
);

export const findingShape = {
  text: z.string({ error: 'must be a string that says what is wrong' }).trim().min(1),
  blocking: flagSchema,
  file: textSchema.optional(),
  line: lineSchema(0, 'must be one line number, such as 12, or be left out')
    .transform((line) => line || undefined)
    .optional(),
  id: aside(z.string()),
  proof: proofSchema.optional(),
};

export const rulingsSchema = z.array(
  replyObject({
    id: z.string({ error: 'must be the id of a finding that you were shown' }),
    stands: flagSchema,
    why: aside(z.string()),
  }),
  { error: 'must be an array of {"id", "stands", "why"}' },
);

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

/** One of `words`, in any letter case, with any marks around it and any separator in it. */
export function keyword<const Word extends string>(...words: [Word, ...Word[]]) {
  const spelt = (value: unknown): unknown => words.find((known) => isSameWord(known, value)) ?? value;
  return z.preprocess(spelt, z.enum(words, { error: `must be one of ${words.join(', ')}` }));
}

export function isSameWord(known: string, written: unknown): boolean {
  const bare = (word: string): string => word.toLowerCase().replaceAll(/[\s*`_-]|\.$/g, '');
  return typeof written === 'string' && bare(written) === bare(known);
}

/** Whether the words after an approval make it depend on something. */
export function isConditional(words: string): boolean {
  return CONDITION.test(words.replaceAll(/\b(no|without)( \w+)? (conditions?|caveats?|reservations?)/gi, ''));
}

export function isObject(value: unknown): value is object {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function withoutNulls(fields: object): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null));
}

function firstLine(value: unknown): unknown {
  const [first] = isObject(value) && 'start' in value ? [value.start] : [value].flat();
  const digits = typeof first === 'string' && /^\s*(?:lines?\s*|L|~)?(\d+)(?!\w)/i.exec(first)?.[1];
  return digits ? Number(digits) : (first ?? value);
}
