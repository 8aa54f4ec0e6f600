import { introduce, playTurn, runTests, show, type Turn } from 'enbanc/demo';
import { design, implement } from './generator.ts';
import {
  type Fault,
  FRESH_PROBES,
  lineOfInterest,
  loadSubject,
  type Probe,
  runProbes,
  SOURCE_FILE,
  sketchIn,
  USUAL_PROBES,
} from './probes.ts';

interface Examination {
  faults: Fault[];
  findings: object[];
  summary: string;
  line: number;
}

await playTurn(async (turn) => {
  await introduce(turn);
  if (turn.job === 'position') return position(turn);
  if (turn.job === 'design') return design(turn.brief);
  if (turn.job === 'implement') return implement(turn.brief);
  return turn.role === 'discriminator' ? discriminate(turn) : arbitrate(turn);
});

async function discriminate(turn: Turn): Promise<object> {
  const { faults, findings, summary, line } = await examine(turn, USUAL_PROBES);
  return {
    scores: scoresFor(faults),
    citations: [{ file: SOURCE_FILE, line }],
    findings,
    summary,
    lowered_because: turn.brief.includes('## Your last review') ? faults[0]?.text : undefined,
    verification_level: 1,
    visual: false,
    knowledge: {
      facts: faults.length === 0 ? ['paginate holds at the first page, the last and past the end'] : [],
      patterns: [`Counts are checked by requireCount in ${SOURCE_FILE}, which throws a RangeError`],
      blind_spots: ['Only arrays were tried as items'],
    },
  };
}

async function arbitrate(turn: Turn): Promise<object> {
  const isCode = turn.job === 'review-code';
  const { faults, findings, summary } = await examine(turn, [
    ...USUAL_PROBES,
    ...(isCode ? FRESH_PROBES : []),
  ]);
  // In round 3 its brief asks for scores.
  const scores = turn.brief.includes('## Scores') ? scoresFor(faults) : undefined;
  return { passed: faults.length === 0, summary, findings, scores, verification_level: 1 };
}

/** Any role's view for an escalation: what the probes show now. */
async function position(turn: Turn): Promise<string> {
  const { faults, summary } = await examine(turn, [...USUAL_PROBES, ...FRESH_PROBES]);
  return [summary, ...faults.map(({ text }) => text)].join('\n');
}

/** Runs the code, or the sketch in a design, and derives all that it says from what happened. */
async function examine({ job, brief }: Turn, probes: Probe[]): Promise<Examination> {
  const isDesign = job === 'review-design';
  if (job === 'review-code') await runTests();
  await show('action', isDesign ? 'Try the design’s sketch' : `Probe ${SOURCE_FILE}`);
  const subject = await loadSubject(isDesign ? sketchIn(brief) : '');
  const faults = await runProbes(subject, probes);
  const line = lineOfInterest(subject);
  const summary = `${probes.length - faults.length} of ${probes.length} probes hold.`;
  await show(faults.length === 0 ? 'good' : 'bad', summary);
  const findings = faults.map((fault) => ({ ...fault, blocking: true, file: SOURCE_FILE, line }));
  return { faults, findings, summary, line };
}

/** A fault that no test caught costs Testability too. */
function scoresFor(faults: Fault[]): Record<string, number> {
  const less = (dimension: string): number =>
    Math.max(1, 10 - 2 * faults.filter((fault) => fault.dimension === dimension).length);
  return {
    correctness: less('correctness'),
    safety: less('safety'),
    testability: faults.length > 0 ? 8 : 9,
    minimality: 10,
    conventions: 9,
  };
}
