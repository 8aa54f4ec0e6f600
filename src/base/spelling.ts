import * as z from 'zod';

export interface Problem {
  path: PropertyKey[];
  message: string;
}

/** Names and keywords that differ only in letter case or in the spaces around them are the same. */
export function normalizeName(name: string): string {
  return name.trim().toLowerCase();
}

/**
 * Rewrites the keys and keywords of `value` as `schema` spells them. All other text is left alone.
 * A key that is there in two spellings is a clash, since either might be the one that was meant.
 */
export function respell(schema: z.core.$ZodType, value: unknown): { value: unknown; clashes: Problem[] } {
  const clashes: Problem[] = [];
  return { value: visit(schema, value, [], clashes), clashes };
}

function visit(schema: z.core.$ZodType, value: unknown, path: PropertyKey[], clashes: Problem[]): unknown {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ('innerType' in def) return visit(def.innerType, value, path, clashes);
  if (def.type === 'pipe') {
    const isPreprocess = def.in._zod.def.type === 'transform';
    return visit(isPreprocess ? def.out : def.in, value, path, clashes);
  }
  if (def.type === 'enum' && typeof value === 'string') {
    return spellingAmong(Object.values(def.entries).map(String), value) ?? value;
  }
  if (def.type === 'array' && Array.isArray(value)) {
    return value.map((item, index) => visit(def.element, item, [...path, index], clashes));
  }
  if ((def.type !== 'object' && def.type !== 'record') || !isTable(value)) return value;

  const spellings = new Map<string, string>();
  const entries = Object.entries(value).map(([written, inner]) => {
    const { key, field } = fieldFor(def, written);
    const other = spellings.get(key);
    if (other !== undefined) {
      clashes.push({
        path: [...path, key],
        message: `found "${key}" twice, as "${other}" and "${written}". Keep one of the two.`,
      });
    }
    spellings.set(key, written);
    return [key, field ? visit(field, inner, [...path, key], clashes) : inner];
  });
  return Object.fromEntries(entries);
}

function fieldFor(
  def: z.core.$ZodObjectDef | z.core.$ZodRecordDef,
  written: string,
): { key: string; field?: z.core.$ZodType } {
  // The keys of a record are the user's own, so only its key schema may change them.
  if (def.type === 'record') {
    return { key: String(z.safeParse(def.keyType, written).data ?? written), field: def.valueType };
  }
  const key = spellingAmong(Object.keys(def.shape), written);
  if (key !== undefined) return { key, field: def.shape[key] };
  // What a loose object lets through is looked up and merged before its own schema sees it.
  return { key: def.catchall?._zod.def.type === 'unknown' ? normalizeName(written) : written };
}

/** The one of `known` that `written` stands for. */
export function spellingAmong(known: readonly string[], written: string): string | undefined {
  return known.includes(written)
    ? written
    : known.find((name) => normalizeName(name) === normalizeName(written));
}

/** Zod has such a test, but reaching it would put all of zod into the bundle. */
export function isTable(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' &&
    value !== null &&
    [Object.prototype, null].includes(Object.getPrototypeOf(value))
  );
}
