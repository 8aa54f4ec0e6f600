import { prose, z } from 'enbanc';
import { stringify } from 'yaml';
import { type Block, keyword, readBlock } from './block.ts';
import { linesOf } from './markdown.ts';
import { sliceIdSchema } from './plan.ts';
import type { Problem } from './problem.ts';

const FENCE = '```';
export const BLANK_QUEUE = `# Queue\n\n${FENCE}yaml\nretired:\n${FENCE}\n\n${FENCE}yaml\nfaults:\n${FENCE}\n`;

const matching = (pattern: RegExp, error: string) => z.string({ error }).regex(pattern, error);
const SCOPE_ADVICE = 'Write design, or local: and paths with commas between them.';

const retiredSchema = z.object({
  slice: sliceIdSchema,
  sha: matching(/^[0-9a-f]{40}([0-9a-f]{24})?$/i, 'Give the commit’s full sha.').toLowerCase(),
  at: matching(
    /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/i,
    'Give the commit’s time, as `git log --format=%cI` prints it.',
  ),
});
export type Retired = z.output<typeof retiredSchema>;

const scopeSchema = z
  .union([z.string(), z.array(z.string())], { error: SCOPE_ADVICE })
  .transform((scope) => [scope].flat().flatMap((part) => part.replace(/^local\s*:/i, '').split(',')))
  .transform((parts) => parts.map((part) => part.trim().replace(/^design$/i, 'design')).filter(Boolean))
  .refine((parts) => parts.length > 0 && !parts.some((part) => /^scope=/i.test(part)), SCOPE_ADVICE)
  .refine((parts) => parts.length === 1 || !parts.includes('design'), SCOPE_ADVICE);

const statusSchema = keyword(['open', 'taken', 'done', 'stale']);
const faultSchema = z.object({
  id: matching(/^f\d{1,9}$/i, 'Write f and a number, such as f1.').toLowerCase(),
  slice: matching(/\S/, 'Name the slice.'),
  observed_at: matching(/^[0-9a-f]{4,64}$/i, 'Give the sha that was graded.').toLowerCase(),
  scope: scopeSchema,
  reason: matching(/\S/, 'Say in one line what is wrong.'),
  status: statusSchema.catch('open'),
});
export type Fault = z.output<typeof faultSchema>;

const RETIRED = { file: 'QUEUE.md', key: 'retired', schema: retiredSchema };
const FAULTS = { file: 'QUEUE.md', key: 'faults', schema: faultSchema, proseKeys: ['reason'] };

export interface Queue {
  /** Every sound entry, in order. */
  retired: Retired[];
  /** The last entry of each slice that counts as retired. */
  latest: Retired[];
  faults: Fault[];
  problems: Problem[];
}

/** A bad entry is reported and dropped, and the others survive. */
export function parseQueue(text: string): Queue {
  const retiredBlock = readBlock(text, RETIRED);
  const faultsBlock = readBlock(text, FAULTS);
  const problems = [...(retiredBlock?.problems ?? []), ...(faultsBlock?.problems ?? [])];
  const report = (line: number, message: string): void =>
    void problems.push({ file: 'QUEUE.md', line, message });

  const entries = retiredBlock?.entries ?? [];
  const retired = entries.flatMap(({ value }) => value ?? []);
  const spoiled = entries.flatMap(({ value, fields }) => (value ? [] : fields.slice));
  const latest = [...new Map(retired.map((entry) => [entry.slice, entry])).values()];

  const faults: Fault[] = [];
  for (const { value, fields, line, lines } of faultsBlock?.entries ?? []) {
    if (!value) continue;
    if (faults.some(({ id }) => id === value.id))
      report(line, `two faults are called ${value.id}. Renumber this one.`);
    else faults.push(value);
    if (!statusSchema.safeParse(fields.status).success) {
      report(
        lines.status ?? line,
        `${value.id} counts as open. Set its status to open, taken, done or stale.`,
      );
    }
  }
  for (const { number, text: line } of linesOf(text)) {
    const opener = /^\s*-\s*(id|slice)\s*:/i.exec(line)?.[1]?.toLowerCase();
    const [block, key] = opener === 'id' ? [faultsBlock, 'faults'] : [retiredBlock, 'retired'];
    if (opener && !isInside(block, number))
      report(number, `this entry is outside the ${key} block. Move it into that fence.`);
  }
  return { retired, latest: latest.filter(({ slice }) => !spoiled.includes(slice)), faults, problems };
}

export function isLive({ status }: Fault): boolean {
  return status === 'open' || status === 'taken';
}

export function withRetired(text: string, entry: Retired): string {
  const isThere = parseQueue(text).retired.some(
    ({ slice, sha }) => slice === entry.slice && sha === entry.sha,
  );
  return isThere ? text : withEntry(text, 'retired', readBlock(text, RETIRED), entry);
}

/** Adds a fault under the next free id, unless the same one is there. */
export function withFault(text: string, fault: Omit<Fault, 'id' | 'status'>): string {
  const { slice, observed_at } = fault;
  const reason = prose.oneLine(fault.reason);
  const isSame = (other: Fault): boolean =>
    other.slice === slice && other.observed_at === observed_at && other.reason === reason;
  if (parseQueue(text).faults.some(isSame)) return text;
  const numbers = [...text.matchAll(/\bid\s*:\s*["']?f(\d{1,9})/gi)].map(([, digits]) => Number(digits));
  const id = `f${Math.max(0, ...numbers) + 1}`;
  const scope = fault.scope.includes('design') ? 'design' : `local:${fault.scope.join(',')}`;
  return withEntry(text, 'faults', readBlock(text, FAULTS), {
    id,
    slice,
    observed_at,
    scope,
    reason,
    status: 'open',
  });
}

function withEntry(text: string, key: string, block: Block<unknown> | null, entry: object): string {
  const added = stringify([entry], { schema: 'failsafe', lineWidth: 0 }).trimEnd().replaceAll(/^/gm, '  ');
  if (!block) return `${text.trimEnd()}\n\n${FENCE}yaml\n${key}:\n${added}\n${FENCE}\n`.trimStart();
  const emptyList = new RegExp(`^(\\s*${key}\\s*:)\\s*\\[\\]`, 'i');
  const lines = text.split('\n').map((line) => line.replace(emptyList, '$1'));
  const { closing } = block.fence;
  return lines.toSpliced(closing === null ? lines.length : closing - 1, 0, added).join('\n');
}

function isInside(block: Block<unknown> | null, line: number): boolean {
  return block?.fence.lines.some(({ number }) => number === line) ?? false;
}
