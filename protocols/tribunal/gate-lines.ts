import { prose, UsageError, userInput, z } from 'enbanc';
import { DEFAULT_DISSENT_THRESHOLD, DEFAULT_TERMS, fractionSchema, parseRubric } from './rubric.ts';
import { decideGate, type GateResult } from './rules/gate.ts';

/** Verdicts and the meta-judge's reply are taken as they come: the gate has rules for malformed ones. */
const inputSchema = z.object({
  rubric: z.looseObject({}),
  verdicts: z.array(z.unknown()),
  meta: z.unknown().optional(),
  dissent_threshold: fractionSchema.nullish(),
});

/** Decides one line for `enbanc tribunal gate`: the gate's input, bare or as `{id, input}`. */
export function gateLine(line: string, where: string): GateResult & { id?: unknown } {
  const fields = parseObject(line, where);
  const fault = userInput.jsonFault(line);
  if (fault) throw new UsageError(`${where}: the line ${fault.cause}`);
  const input =
    'input' in fields
      ? userInput.parseInput(inputSchema, fields.input, where, ['input'])
      : userInput.parseInput(inputSchema, fields, where);
  const result = decideGate({
    rubric: { ...DEFAULT_TERMS, ...parseRubric(input.rubric, `${where}: rubric`) },
    verdicts: input.verdicts,
    meta: input.meta,
    dissent_threshold: input.dissent_threshold ?? DEFAULT_DISSENT_THRESHOLD,
  });
  return 'id' in fields ? { id: fields.id, ...result } : result;
}

function parseObject(line: string, where: string): Record<string, unknown> {
  try {
    return z.looseObject({}).parse(JSON.parse(line));
  } catch (error) {
    const cause = error instanceof SyntaxError ? ` (${prose.errorMessage(error)})` : '';
    throw new UsageError(
      `${where}: not a JSON object${cause}. Write one {"rubric", "verdicts", "meta", "dissent_threshold"} per line.`,
    );
  }
}
