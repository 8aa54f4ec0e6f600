import { type CheckResult, prompts, prose, type Round, z } from 'enbanc';
import type { Entry } from './entries.ts';
import comparePrompt from './prompts/compare.md';

/** A try as the judges see it, with no word of who made it. */
interface Side {
  entry: Entry;
  /** By the label of the try whose tests they were: the checks that then failed. Missing where that one has no tests. */
  failsWith: Map<string, CheckResult[]>;
}

const choiceSchema = z.object({
  why: z.string().describe('what decides it, with file and line'),
  better: z.preprocess(
    (said) =>
      String(said)
        .trim()
        .toLowerCase()
        .replace(/^change /, ''),
    z.enum(['a', 'b', 'neither']),
  ),
});

/** The winner of each pair meets the next try, so that n tries take n − 1 comparisons. */
export async function knockOut(
  round: Round,
  entries: Entry[],
): Promise<{ best: Entry; why: string[]; dissent: boolean }> {
  const distinct = entries.filter(
    ({ candidate }, index) => entries.findIndex((other) => other.candidate.tree === candidate.tree) === index,
  );
  const [first, ...challengers] = await crossChecked(round, distinct);
  let leader = first as Side;
  let dissent = false;
  const why: string[] = [];

  for (const challenger of challengers) {
    const judges = round.panel('jury').map(({ role }) => role);
    const votes = await Promise.all(judges.map((judge) => vote(round, judge, leader, challenger)));
    const count = (side: Side | null): number => votes.filter((each) => each === side).length;
    const [winner, loser] = [leader, challenger].toSorted(
      (one, other) => count(other) - count(one) || byEvidence(one, other),
    ) as [Side, Side];
    const isTie = count(winner) === count(loser);
    const tally = `${count(winner)} to ${count(loser)}${count(null) > 0 ? `, with ${count(null)} undecided` : ''}`;
    const [won, lost] = [winner.entry.label, loser.entry.label];
    why.push(
      isTie
        ? `Candidates ${won} and ${lost} tie (${tally}), so the others' tests decide, and then the smaller change.`
        : `The judges prefer ${won} to ${lost} (${tally}).`,
    );
    dissent = (winner === leader && dissent) || isTie || count(loser) > 0;
    leader = winner;
  }
  const failures = [first as Side, ...challengers].flatMap(({ entry, failsWith }) => {
    const failed = [...failsWith].flatMap(([label, red]) => (red.length > 0 ? label : []));
    return failed.length > 0 ? `Candidate ${entry.label} fails the tests of ${prose.listed(failed)}.` : [];
  });
  return { best: leader.entry, why: [...why, ...failures], dissent };
}

/** One at a time, since a project's tests may not bear to run beside themselves. */
async function crossChecked(round: Round, entries: Entry[]): Promise<Side[]> {
  const sides = entries.map((entry): Side => ({ entry, failsWith: new Map() }));
  for (const { entry, failsWith } of sides) {
    for (const rival of entries.filter((other) => other !== entry)) {
      const results = await round.crossCheck(entry.candidate, rival.candidate);
      const counting = results?.filter(({ command }) =>
        round.checks.some((check) => check.command === command && !check.advisory),
      );
      if (counting?.length)
        failsWith.set(
          rival.label,
          counting.filter(({ passed }) => !passed),
        );
    }
  }
  return sides;
}

/** Models favour a place in the brief, so a judge sees the pair in both orders, and counts only if it says the same twice. */
async function vote(round: Round, judge: string, one: Side, other: Side): Promise<Side | null> {
  const first = await prefer(round, judge, one, other);
  // After a tie, the other order could change nothing.
  return first && first === (await prefer(round, judge, other, one)) ? first : null;
}

async function prefer(round: Round, judge: string, a: Side, b: Side): Promise<Side | null> {
  const diffs: string[] = [];
  const view = (
    { entry: { candidate }, failsWith }: Side,
    rival: Side,
    name: string,
    index: number,
  ): object => {
    const red = failsWith.get(rival.entry.label);
    return {
      name,
      files: prompts.fileList(candidate.files),
      diff: prompts.diffView(diffs[index] ?? ''),
      wasCrossChecked: red !== undefined,
      red: prompts.checkViews({ checks: (red ?? []).map((check) => ({ ...check, advisory: false })) }),
      findings: candidate.evidence?.findings.map(({ text }) => text) ?? [],
    };
  };
  const { reply } = await round.attempt(
    judge,
    () => prompts.fill(comparePrompt, { task: round.task, sides: [view(a, b, 'A', 0), view(b, a, 'B', 1)] }),
    {
      job: 'compare',
      group: 'jury',
      reply: choiceSchema,
      retriesFirst: true,
      inCopy: true,
      readOnly: true,
      async prepare(world) {
        for (const [index, { entry }] of [a, b].entries())
          diffs[index] = await world.diff(entry.fork.base.tree, entry.candidate.tree);
      },
    },
  );
  return { a, b, neither: null }[reply?.better ?? 'neither'];
}

function byEvidence(one: Side, other: Side): number {
  const failures = ({ failsWith }: Side): number =>
    [...failsWith.values()].filter((red) => red.length > 0).length;
  const size = ({ entry }: Side): number =>
    entry.candidate.files.reduce((sum, { added, removed }) => sum + (added ?? 0) + (removed ?? 0), 0);
  return failures(one) - failures(other) || size(one) - size(other);
}
