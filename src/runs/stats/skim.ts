import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { JOURNAL_VERSION } from '../../engine/journal/events.ts';
import { readJournal } from '../../engine/journal/file.ts';
import { playerSchema, seatSchema, turnFactsSchema } from '../../engine/vocabulary.ts';

const id = z.string();
const turn = z.number();
const seat = seatSchema.pick({ role: true, part: true, like: true });
const facts = turnFactsSchema.pick({ usage: true, servedModel: true, elapsedMs: true }).shape;
const decision = z.object({ passed: z.boolean(), reason: z.string().nullable() });

const earlier = z.object({ run: id, findings: z.array(z.object({ finding: z.object({ id }) })) });
const review = z.object({
  vote: z.enum(['pass', 'fail']).nullable(),
  excused: z.boolean(),
  findings: z.array(z.object({ id, blocking: z.boolean(), waived: z.boolean() })),
  part: z.object({ number: z.number() }).optional(),
});

/** As much of each event as says something about a judge. */
const SCHEMAS = {
  'run.started': z.object({
    plan: z.object({ scripted: z.boolean(), seats: z.array(seat), earlier: earlier.optional() }),
  }),
  'change.taken': z.object({ carried: z.array(id) }),
  'seat.added': z.object({ seat }),
  'operator.seated': z.object({ seat }),
  'host.started': z.object({}),
  'turn.started': z.object({
    turn,
    key: z.string(),
    iteration: z.number(),
    role: z.string(),
    ...playerSchema.shape,
    submission: z.string().optional(),
    takenFrom: id.optional(),
    shown: z.array(z.object({ id })).optional(),
  }),
  'turn.finished': z.object({ turn, result: z.unknown(), review: review.nullable(), ...facts }),
  'turn.failed': z.object({ turn, failure: z.object({ kind: z.string() }), ...facts }),
  'proof.finished': z.object({ id, outcome: z.string(), offered: z.object({}).optional() }),
  'operator.waived': z.object({ id, isFalse: z.boolean().optional() }),
  'gate.decided': z.object({ iteration: z.number(), decision, override: z.object({}).nullable() }),
  'submission.decided': z.object({ submission: id, decision, override: z.object({}).nullable() }),
  /** Only the step that is a fork's gate, in a journal of version 1. */
  'step.finished': z.object({ key: z.string(), result: decision.nullable().catch(null) }),
};

export type SkimmedOf<Type extends keyof typeof SCHEMAS> = z.infer<(typeof SCHEMAS)[Type]> & { type: Type };
export type Skimmed = { [Type in keyof typeof SCHEMAS]: SkimmedOf<Type> }[keyof typeof SCHEMAS];

/** How the journal's writer begins every line. */
const OPENING = /^\{"v":(\d+),"seq":(\d+),"at":"[^"]+","run":"[^"]+","type":"([^"]+)"(?:,"key":"([^"\\]*)")?/;
const OPENING_BYTES = 400;
const GATE_STEP = /\/gate(#\d+)?$/;
const [LINE_FEED, CLOSING_BRACE] = [0x0a, 0x7d];

/**
 * The events of a journal that concern its judges. Most of a journal is other steps' results, and parsing those takes
 * many times as long. Throws `JournalError` for damage.
 */
export function skimJournal(path: string): Skimmed[] {
  // The whole reader takes any spelling of JSON, and says what is wrong with a line.
  return (
    skimQuickly(readFileSync(path)) ?? readJournal(path).events.flatMap((event) => narrowed(event) ?? [])
  );
}

/** Null where a line is not as the writer leaves it. */
function skimQuickly(bytes: Buffer): Skimmed[] | null {
  const events: Skimmed[] = [];
  let [start, number] = [0, 1];
  for (let end = bytes.indexOf(LINE_FEED); end !== -1; end = bytes.indexOf(LINE_FEED, start)) {
    const opening = bytes.toString('latin1', start, Math.min(end, start + OPENING_BYTES));
    const [, version, seq, type = '', key] = OPENING.exec(opening) ?? [];
    const isSound = Number(seq) === number && Number(version) <= JOURNAL_VERSION;
    if (!isSound || bytes[end - 1] !== CLOSING_BRACE) return null;
    if (isWanted(type, key)) {
      try {
        const event = narrowed(JSON.parse(bytes.toString('utf8', start, end)));
        if (event) events.push(event);
      } catch {
        return null;
      }
    }
    [start, number] = [end + 1, number + 1];
  }
  return events[0]?.type === 'run.started' ? events : null;
}

function narrowed(event: { type: string; key?: string }): Skimmed | null {
  if (!isWanted(event.type, event.key)) return null;
  const type = event.type as keyof typeof SCHEMAS;
  return Object.assign(SCHEMAS[type].parse(event), { type }) as Skimmed;
}

function isWanted(type: string, key: string | undefined): boolean {
  if (type === 'step.finished') return key === undefined || GATE_STEP.test(key);
  return Object.hasOwn(SCHEMAS, type);
}
