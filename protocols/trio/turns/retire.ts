import { type Candidate, type CheckResult, type Gate, prose, repo, type StepWorld } from 'enbanc';
import { retireBrief } from '../briefs.ts';
import { commitGate } from '../history/commit-gate.ts';
import { RETIREMENT_SUBJECT, retirementSubject } from '../history/commits.ts';
import { retirementFaults, type Shipment } from '../history/retirement.ts';
import { type Iteration, log, setState, step } from '../iteration.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { parseVerdict } from '../mailbox/verdict.ts';
import type { Dispatch } from '../rules/evaluation.ts';
import { covers, declares } from '../rules/paths.ts';
import { dispatchVariables } from './evaluate.ts';
import { requestsIn, sliceRequestsIn, takeTurn } from './take-turn.ts';

/** Before the operator is asked, the evaluator gets its turn and one more. */
const FREE_TURNS = 2;

/** The work that is to be committed, and the gate that it passed. */
interface Passed {
  candidate: Candidate;
  gate: Gate;
}

/** What a retirement lacks. */
interface Shortfall {
  faults: string[];
  /** The files are no longer those that were graded, which no commit can mend. */
  isStale: boolean;
  /** A hook refuses the files, or a check fails on what is committed. Only another pass can mend that. */
  refusal?: CheckResult | null;
}

/** Has the evaluator commit a SHIP, and verifies that it did. Returns why not, if the SHIP is given up. */
export async function retire(
  iteration: Iteration,
  passed: Passed,
  { attempt, pin }: Dispatch,
): Promise<string | null> {
  const { mailbox, settings, number } = iteration;
  const shipment = { attempt, pin, iteration: number, path: settings.mailbox, records: settings.records };
  const verify = (): Promise<Shortfall> =>
    step(iteration, 'retirement', (world) => shortfallOf(iteration, world, passed.candidate, shipment));

  let shortfall: Shortfall = { faults: [], isStale: false };
  for (let tries = 1; ; tries++) {
    const refusal = shortfall.isStale
      ? null
      : await tryRetiring(iteration, passed, shipment, tries, shortfall.faults);
    if (refusal) return reasonOf(refusal);
    shortfall = await verify();
    if (shortfall.faults.length === 0) break;
    if (tries < FREE_TURNS && !shortfall.isStale) continue;

    const why = shortfall.faults.join(' ');
    await step(iteration, 'pending', () => {
      log(iteration, `retirement incomplete: ${why}`);
      setState(mailbox, { status: 'needs_retirement', phase: 'ship-pending-retirement' });
    });
    if (await isGivenUp(iteration, shortfall)) return why;
    // The operator may have mended it by hand.
    shortfall = await verify();
    if (shortfall.faults.length === 0) break;
  }
  return shortfall.refusal ? reasonOf(shortfall.refusal) : null;
}

/** One turn of the evaluator's, with the commits that it asks for. Returns the refusal of a hook, if there is one. */
async function tryRetiring(
  iteration: Iteration,
  passed: Passed,
  shipment: Shipment,
  tries: number,
  faults: string[],
): Promise<CheckResult | null> {
  const { mailbox, plannedAt } = iteration;
  const { candidate, gate } = passed;
  const due = await step(iteration, 'due', async (world) => {
    setState(mailbox, { status: 'needs_retirement', phase: 'ship-awaiting-retirement', verdict: 'SHIP' });
    const refusal = await commitUndeclared(iteration, world, passed);
    const { slices } = await commitGate(mailbox, { plannedAt });
    return {
      refusal,
      ...(await leftovers(world, candidate)),
      slices: slices.map(({ id }) => id),
      commits: slices.flatMap(({ commits }) => commits.toReversed()),
    };
  });
  if (due.refusal) return due.refusal;
  const { reply } = await takeTurn(iteration, 'evaluator', {
    job: 'retire',
    variant: tries === 1 ? undefined : String(tries),
    brief: retireBrief(iteration, { ...due, faults }),
    env: dispatchVariables(shipment),
    owns: ['VERDICT.md'],
    mayWrite: [],
  });
  if (!requestsIn(reply).some((subject) => RETIREMENT_SUBJECT.test(subject))) return null;

  return step(iteration, 'retirement-commits', async (world) => {
    const message =
      sliceRequestsIn(reply)[0]?.subject ?? `slice(${due.slices.at(-1)}): commit what was left over`;
    const last = await world.commit({ gate, message, includes: (path) => due.owed.includes(path) });
    // The step that verifies the retirement reports files that have changed.
    if (last.refusal || last.changed.length > 0) return last.refusal;
    const product = [...due.commits, ...(last.commit ? [last.commit] : [])];
    const cited = product.length > 0 ? product : [shipment.pin ?? []].flat();
    const { commits } = parseVerdict(mailbox.read('VERDICT.md'));
    for (const sha of cited.filter((each) => !commits.includes(each)))
      mailbox.append('VERDICT.md', `commit: ${sha}`);
    const includes = (path: string): boolean => covers(shipment.path, path);
    return (await world.commit({ gate, message: retirementSubject(shipment.iteration), includes })).refusal;
  });
}

/** The evaluator commits only what a slice declares. The rest passed the gate too, and must not be dropped. */
async function commitUndeclared(
  { mailbox, settings }: Iteration,
  world: StepWorld,
  { candidate, gate }: Passed,
): Promise<CheckResult | null> {
  const slices = parsePlan(mailbox.read('PLAN.md')).slices ?? [];
  const declared = slices.flatMap(({ writes }) => writes);
  const { owed } = await leftovers(world, candidate);
  const undeclared = new Set(owed.filter((path) => !declares(declared, path, settings.mailbox)));
  if (undeclared.size === 0) return null;
  const message = `slice(${slices.at(-1)?.id ?? 'rest'}): add the files that no slice declares`;
  return (await world.commit({ gate, message, includes: (path) => undeclared.has(path) })).refusal;
}

async function shortfallOf(
  { mailbox }: Iteration,
  world: StepWorld,
  graded: Candidate,
  shipment: Shipment,
): Promise<Shortfall> {
  const changed = await world.changedSince(graded);
  if (changed.length > 0)
    return {
      faults: [`Files have changed since they were graded: ${prose.listed(changed)}.`],
      isStale: true,
    };
  const { owed } = await leftovers(world, graded);
  const faults = await retirementFaults(new repo.Git(world.root), mailbox, shipment, owed);
  return { faults, isStale: false, refusal: faults.length > 0 ? null : await world.checkCommitted(graded) };
}

/** The uncommitted files. `owed` is the run's work. `foreign` is the operator's and the checks' output, which stay uncommitted. */
async function leftovers(
  world: StepWorld,
  graded: Candidate,
): Promise<{ owed: string[]; foreign: string[] }> {
  const { work, operators } = await world.uncommitted();
  const isOutput = (path: string): boolean => repo.isCheckOutput(graded, path);
  return { owed: work.filter((path) => !isOutput(path)), foreign: [...operators, ...work.filter(isOutput)] };
}

function reasonOf({ command, ending, output }: CheckResult): string {
  return `the work cannot be committed, since ${command} failed (${ending})\n\n${output}`;
}

async function isGivenUp({ scope }: Iteration, { faults, isStale }: Shortfall): Promise<boolean> {
  const { choice } = await scope.ask(
    `The work passed its gate, but cannot ship: ${faults[0]}`,
    {
      retry: isStale ? 'Check again' : 'Check again, and have the evaluator mend what is missing',
      iterate: 'Set the SHIP aside, and go on with a full pass',
    },
    { kind: 'retirement', detail: faults.join('\n') },
  );
  return choice === 'iterate';
}
