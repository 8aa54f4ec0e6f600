import * as z from 'zod';

/** An option or a verb's flag, as the command line takes it. */
export interface Flag {
  /** Its key in the schema. */
  key: string;
  /** Without the dashes before it. */
  name: string;
  help: string;
  type: 'boolean' | 'number' | 'string';
  /** What the help calls its value. */
  valueName: string;
  choices: string[] | null;
  /** The help of `--no-NAME`, where that is worth showing. */
  negation: string | null;
  schema: z.ZodType;
}

const propertySchema = z.object({
  description: z.string(),
  type: z.enum(['boolean', 'number', 'integer', 'string']),
  default: z.unknown().optional(),
  enum: z.array(z.string()).optional(),
  valueName: z.string().optional(),
  negation: z.string().optional(),
});

/** The keys of a schema that have a description and a simple value. */
export function flagsOf(schema: z.ZodObject | undefined): Flag[] {
  if (!schema) return [];
  const { properties = {} } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return Object.entries(properties).flatMap(([key, written]): Flag | [] => {
    const property = propertySchema.safeParse(written).data;
    if (!property) return [];
    const type = property.type === 'integer' ? 'number' : property.type;
    const name = flagName(key);
    const showsDefault = type !== 'boolean' && property.default !== undefined && property.default !== '';
    return {
      key,
      name,
      help: showsDefault ? `${property.description} (default: ${property.default})` : property.description,
      type,
      valueName: property.valueName ?? (type === 'number' ? 'n' : 'value'),
      choices: property.enum ?? null,
      negation: property.negation ?? (property.default === true ? `the opposite of --${name}` : null),
      schema: schema.shape[key] as z.ZodType,
    };
  });
}

/** `poll_seconds` and `pollSeconds` are both `poll-seconds`. */
function flagName(key: string): string {
  return key
    .replaceAll(/([a-z\d])([A-Z])/g, '$1-$2')
    .replaceAll(/[^A-Za-z\d]+/g, '-')
    .toLowerCase();
}
