import { prose, replies, z } from 'enbanc';
import { isMap, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { type Fence, fencesIn, type Line } from './markdown.ts';
import { type Problem, quoted } from './problem.ts';

// The blocks look like YAML, but their grammar goes by lines: one bad entry must not cost the others, and
// prose such as `reason: fails with: x` is allowed. So lines are cut into entries here, and YAML reads the values.
// A block that this cannot read, such as one with entries in braces, is then tried as YAML from end to end.

export interface Grammar<Schema extends z.ZodObject> {
  file: string;
  /** The block's own key, such as `slices`. */
  key: string;
  /** The form of an entry. The schema's first key is the one that opens an entry. */
  schema: Schema;
  /** Keys whose value is prose, and may wrap onto deeper lines. */
  proseKeys?: string[];
}

export interface Entry<Value> {
  line: number;
  /** The values as they were found, also where the entry is bad. */
  fields: Record<string, unknown>;
  /** The line of each key. */
  lines: Record<string, number>;
  /** Null when the entry is bad. */
  value: Value | null;
}

export interface Block<Value> {
  fence: Fence;
  entries: Entry<Value>[];
  problems: Problem[];
}

interface Field {
  key: string;
  line: number;
  column: number;
  value: string;
  items: string[];
}

type Draft = { fields: Field[]; strays: Line[] };

const FIELD = /^(\s*(-\s*)?)([a-z_][\w-]*)\s*:(.*)$/i;

/** Reads the first YAML fence that has the block's key, or else the first untagged one. Null when there is none. */
export function readBlock<Schema extends z.ZodObject>(
  text: string,
  grammar: Grammar<Schema>,
): Block<z.output<Schema>> | null {
  const keyLine = new RegExp(`^\\s*["']?${grammar.key}["']?\\s*:(.*)$`, 'i');
  const fences = fencesIn(text).filter(({ lines }) => lines.some((line) => keyLine.test(line.text)));
  const fence =
    fences.find(({ language }) => /^ya?ml$/.test(language)) ?? fences.find(({ language }) => language === '');
  if (!fence) return null;
  const block = readByLines(fence, keyLine, grammar);
  return block.problems.length === 0 ? block : (readAsYaml(fence, grammar) ?? block);
}

/** Null unless the fence is valid YAML, and every entry is good. */
function readAsYaml<Schema extends z.ZodObject>(
  fence: Fence,
  { key, schema }: Grammar<Schema>,
): Block<z.output<Schema>> | null {
  const lineCounter = new LineCounter();
  const source = fence.lines.map(({ text }) => text).join('\n');
  const document = parseDocument(source, { schema: 'failsafe', logLevel: 'silent', lineCounter });
  const list = document.get(key, true);
  const whole = z
    .strictObject({ [key]: z.array(z.record(z.string(), z.unknown())) })
    .safeParse(readYaml(source));
  // The supervisor appends lines to a queue, which a list in brackets would not take.
  if (!whole.success || !isSeq(list) || (list.flow && key !== 'slices')) return null;

  const lineOf = (node: unknown): number =>
    fence.opening + lineCounter.linePos((isMap(node) || isScalar(node) ? node.range?.[0] : 0) ?? 0).line;
  const entries = (whole.data[key] ?? []).map((written, index) => {
    const line = lineOf(list.items[index]);
    const fields = Object.fromEntries(
      Object.entries(written).map(([name, value]) => [
        name.toLowerCase(),
        Array.isArray(value) ? value.map(asText) : asText(value),
      ]),
    );
    const isKnown = Object.keys(fields).every((name) => name in schema.shape);
    const lines = Object.fromEntries(Object.keys(fields).map((name) => [name, line]));
    return { line, fields, lines, value: (isKnown && schema.safeParse(fields).data) || null };
  });
  return entries.every(({ value }) => value !== null) ? { fence, entries, problems: [] } : null;
}

/** Turns a value back into text. YAML parses a sentence with a colon as a mapping. */
function asText(value: unknown): string {
  if (!replies.isObject(value)) return prose.oneLine(String(value ?? ''));
  return Object.entries(value)
    .map(([name, inner]) => `${name}: ${asText(inner)}`)
    .join(', ');
}

function readByLines<Schema extends z.ZodObject>(
  fence: Fence,
  keyLine: RegExp,
  grammar: Grammar<Schema>,
): Block<z.output<Schema>> {
  const problems: Problem[] = [];
  const report = (line: number, message: string): void =>
    void problems.push({ file: grammar.file, line, message });
  const lines = fence.lines.filter((line) => !/^\s*(#|$)/.test(line.text));
  const head = lines.find((line) => keyLine.test(line.text));
  const trailing = keyLine
    .exec(head?.text ?? '')?.[1]
    ?.replace(/(^|\s)#.*/, '')
    .trim();
  if (head && trailing && trailing !== '[]') {
    report(head.number, `${quoted(trailing)} follows "${grammar.key}:". Put each entry on lines of its own.`);
  }

  const [opener = ''] = Object.keys(grammar.schema.shape);
  const [preamble, ...drafts] = cut(
    lines.filter((line) => line !== head),
    opener,
    grammar.proseKeys ?? [],
  );
  for (const { number, text: stray } of preamble?.strays ?? []) {
    report(number, `${quoted(stray)} belongs to no entry. Open each entry with "- ${opener}:".`);
  }
  const entries = drafts.map((draft) => readEntry(draft, grammar, report));
  return { fence, entries, problems: problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)) };
}

/** Groups lines into entries. The first group holds the lines that come before any entry. */
function cut(lines: Line[], opener: string, proseKeys: string[]): Draft[] {
  let draft: Draft = { fields: [], strays: [] };
  const drafts = [draft];
  let itemDepth = 0;
  for (const line of lines) {
    const [, indent = '', dash, name, value = ''] = FIELD.exec(line.text) ?? [];
    const key = name?.toLowerCase() ?? '';
    const field = { key, line: line.number, column: indent.length, value: value.trim(), items: [] };
    const last = draft.fields.at(-1);
    const item = /^\s*-\s+(.*)$/.exec(line.text)?.[1];
    const depth = line.text.search(/\S/);
    if (last?.items.length && depth > itemDepth && depth > last.column + 1 && item === undefined) {
      last.items.push(`${last.items.pop()} ${line.text.trim()}`);
    } else if (dash && key === opener) {
      draft = { fields: [field], strays: [] };
      drafts.push(draft);
    } else if (last && wraps(last, line, proseKeys)) last.value += ` ${line.text.trim()}`;
    else if (last && item !== undefined && /^(#|$)/.test(last.value)) {
      last.items.push(item);
      itemDepth = depth;
    } else if (last && name && !dash) draft.fields.push(field);
    else draft.strays.push(line);
  }
  return drafts;
}

function wraps({ key, value, column }: Field, { text }: Line, proseKeys: string[]): boolean {
  if (value.startsWith('[') && !value.includes(']') && !proseKeys.includes(key))
    return !FIELD.test(text) || /,\s*$/.test(text);
  // One stray space does not turn the next key into prose.
  return proseKeys.includes(key) && text.search(/\S/) > column + (FIELD.test(text) ? 1 : 0);
}

function readEntry<Schema extends z.ZodObject>(
  { fields: found, strays }: Draft,
  { schema, proseKeys = [] }: Grammar<Schema>,
  report: (line: number, message: string) => void,
): Entry<z.output<Schema>> {
  const known = Object.keys(schema.shape);
  const line = found[0]?.line ?? 0;
  const faults = strays.map(({ number, text }): [number, string] => [
    number,
    `${quoted(text)} cannot be read. Write "key: value".`,
  ]);
  const fields: Record<string, unknown> = {};
  const lines: Record<string, number> = {};
  for (const field of found) {
    const { key } = field;
    if (!known.includes(key))
      faults.push([field.line, `unknown key "${key}". ${prose.suggestion(key, known)}`]);
    else if (!(key in fields)) {
      fields[key] = proseKeys.includes(key) ? readProse(field.value) : readValue(field);
      lines[key] = field.line;
    }
  }
  const parsed = schema.safeParse(fields);
  for (const { path, message } of parsed.error?.issues ?? []) {
    const key = String(path[0]);
    const state = key in fields ? `is ${quoted(String(fields[key]))}` : 'is missing';
    faults.push([lines[key] ?? line, `${key} ${state}. ${message}`]);
  }
  for (const fault of faults) report(...fault);
  return { line, fields, lines, value: parsed.success && faults.length === 0 ? parsed.data : null };
}

function readValue({ value, items }: Field): string | string[] {
  if (items.length > 0) return items.map((item) => readScalar(item.replace(/^[>|][+-]?\s+/, '')));
  if (!value.startsWith('[')) return readScalar(value);
  const list = z.array(z.string()).safeParse(readYaml(value));
  if (list.success) return list.data;
  // YAML refuses bare paths such as `app/[id].ts` and `*.md`.
  const inner = /^\[(.*)\]$/.exec(value)?.[1];
  return inner === undefined ? value : (inner.match(/(?:"[^"]*"|'[^']*'|[^,])+/g) ?? []).map(readScalar);
}

function readScalar(source: string): string {
  const value = readYaml(source);
  return typeof value === 'string' ? value : source.replace(/(^|\s)#.*/, '').trim();
}

function readProse(source: string): string {
  return /^(["']).*\1$/.test(source) ? readScalar(source) : source.replace(/^[>|][+-]?\s/, '');
}

/** Every scalar stays text, so that a sha such as `123e45` is not taken for a number. */
function readYaml(source: string): unknown {
  try {
    const document = parseDocument(source, { schema: 'failsafe', logLevel: 'silent' });
    return document.errors.length === 0 ? document.toJS() : undefined;
  } catch {
    return undefined;
  }
}

/** A word out of a fixed few, in any letter case. */
export function keyword<const Words extends readonly [string, ...string[]]>(words: Words) {
  const error = `Use one of: ${words.join(', ')}.`;
  return z.string({ error }).toLowerCase().pipe(z.enum(words, { error }));
}
