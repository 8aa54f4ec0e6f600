import { type Candidate, type CheckResult, prose, repo, type StepWorld } from 'enbanc';
import { retireBrief } from '../briefs.ts';
import { commitGate } from '../history/commit-gate.ts';
import { RETIREMENT_SUBJECT, retirementSubject } from '../history/commits.ts';
import { retirementFaults, type Shipment } from '../history/retirement.ts';
import { parsePlan } from '../mailbox/plan.ts';
import { parseVerdict } from '../mailbox/verdict.ts';
import type { Dispatch } from '../rules/evaluation.ts';
import { covers, declares } from '../rules/paths.ts';
import { log, type Sitting, setState, step } from '../sitting.ts';
import { dispatchVariables } from './evaluate.ts';
import { perform } from './perform.ts';
import { requestsIn, sliceRequestsIn } from './requested-commits.ts';

/** Before the operator is asked, the evaluator gets its turn and one more. */
const FREE_TURNS = 2;

interface Shortfall {
  faults: string[];
  /** The files are no longer those that were graded, which no commit can mend. */
  isStale: boolean;
  /** A hook refuses the files, or a check fails on what is committed. Only another pass can mend that. */
  refusal?: CheckResult | null;
}

/** Has the evaluator commit a SHIP, and verifies that it did. Returns why not, if the SHIP is given up. */
export async function retire(
  sitting: Sitting,
  candidate: Candidate,
  { attempt, pin }: Dispatch,
): Promise<string | null> {
  const { run, mailbox, settings, iteration, number } = sitting;
  const shipment = {
    attempt,
    pin,
    iteration: number,
    path: settings.mailbox,
    records: settings.records,
  };
  const verify = (name: string): Promise<Shortfall> =>
    step(sitting, name, (world) => shortfallOf(sitting, world, candidate, shipment));

  let shortfall: Shortfall = { faults: [], isStale: false };
  for (let round = 1; ; round++) {
    const name = `retirement-${round}`;
    const refusal = shortfall.isStale
      ? null
      : await takeTurn(sitting, candidate, shipment, round, shortfall.faults);
    if (refusal) return reasonOf(refusal);
    shortfall = await verify(name);
    if (shortfall.faults.length === 0) return shortfall.refusal ? reasonOf(shortfall.refusal) : null;
    if (round < FREE_TURNS && !shortfall.isStale) continue;

    const why = shortfall.faults.join(' ');
    await step(sitting, `${name}/pending`, () => {
      log(sitting, `retirement incomplete: ${why}`);
      setState(mailbox, { status: 'needs_retirement', phase: 'ship-pending-retirement' });
    });
    const { choice } = await run.ask(`${iteration.number}/${name}/asked`, questionAbout(shortfall));
    if (choice === 'iterate') return why;
    // The operator may have mended it by hand.
    shortfall = await verify(`${name}/again`);
    if (shortfall.faults.length === 0) return shortfall.refusal ? reasonOf(shortfall.refusal) : null;
  }
}

async function takeTurn(
  sitting: Sitting,
  graded: Candidate,
  shipment: Shipment,
  round: number,
  faults: string[],
): Promise<CheckResult | null> {
  const { mailbox, plannedAt } = sitting;
  const due = await step(sitting, `retirement-${round}/due`, async (world) => {
    setState(mailbox, { status: 'needs_retirement', phase: 'ship-awaiting-retirement', verdict: 'SHIP' });
    const refusal = await commitUndeclared(sitting, world, graded, `${shipment.attempt}/undeclared-${round}`);
    const { slices } = await commitGate(mailbox, { plannedAt });
    return {
      refusal,
      ...(await leftovers(world, graded)),
      slices: slices.map(({ id }) => id),
      commits: slices.flatMap(({ commits }) => commits.toReversed()),
    };
  });
  if (due.refusal) return due.refusal;
  const { reply } = await perform(sitting, 'evaluator', {
    job: 'retire',
    name: round === 1 ? undefined : String(round),
    brief: retireBrief(sitting, { ...due, faults }),
    env: dispatchVariables(shipment),
    owns: ['VERDICT.md'],
    mayWrite: [],
  });
  if (!requestsIn(reply).some((subject) => RETIREMENT_SUBJECT.test(subject))) return null;

  return step(sitting, `retirement-${round}/commits`, async (world) => {
    const id = `${sitting.run.id}/${shipment.attempt}/retire-${round}`;
    const message =
      sliceRequestsIn(reply)[0]?.subject ?? `slice(${due.slices.at(-1)}): commit what was left over`;
    const { commit: last, refusal } = await world.commit({
      message,
      id: `${id}/slice`,
      includes: (path) => due.owed.includes(path),
    });
    if (refusal) return refusal;
    const product = [...due.commits, ...(last ? [last] : [])];
    const cited = product.length > 0 ? product : [shipment.pin ?? []].flat();
    const { commits } = parseVerdict(mailbox.read('VERDICT.md'));
    for (const sha of cited.filter((each) => !commits.includes(each)))
      mailbox.append('VERDICT.md', `commit: ${sha}`);
    const includes = (path: string): boolean => covers(shipment.path, path);
    return (await world.commit({ message: retirementSubject(shipment.iteration), id, includes })).refusal;
  });
}

/** The evaluator commits only what a slice declares. The rest passed the gate too, and must not be dropped. */
async function commitUndeclared(
  { mailbox, run, settings }: Sitting,
  world: StepWorld,
  graded: Candidate,
  name: string,
): Promise<CheckResult | null> {
  const slices = parsePlan(mailbox.read('PLAN.md')).slices ?? [];
  const declared = slices.flatMap(({ writes }) => writes);
  const { owed } = await leftovers(world, graded);
  const undeclared = new Set(owed.filter((path) => !declares(declared, path, settings.mailbox)));
  if (undeclared.size === 0) return null;
  const message = `slice(${slices.at(-1)?.id ?? 'rest'}): add the files that no slice declares`;
  const includes = (path: string): boolean => undeclared.has(path);
  return (await world.commit({ message, id: `${run.id}/${name}`, includes })).refusal;
}

async function shortfallOf(
  { mailbox, run }: Sitting,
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
  const id = `${run.id}/${shipment.attempt}/checked`;
  return {
    faults,
    isStale: false,
    refusal: faults.length > 0 ? null : await world.checkCommitted(graded, { id }),
  };
}

/** The uncommitted files: the run's own, whether or not a slice declares them, and those that must stay so. */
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

function questionAbout({ faults, isStale }: Shortfall): Parameters<Sitting['run']['ask']>[1] {
  return {
    kind: 'retirement',
    text: `The work passed its gate, but cannot ship: ${faults[0]}`,
    detail: faults.join('\n'),
    choices: [
      {
        ...CHOICES.retry,
        label: isStale ? 'Check again' : 'Check again, and have the evaluator mend what is missing',
      },
      { id: 'iterate', label: 'Set the SHIP aside, and go on with a full pass' },
    ],
  };
}
