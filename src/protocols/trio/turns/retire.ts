import { listed } from '../../../engine/quantities.ts';
import { CHOICES } from '../../../engine/questions.ts';
import type { Candidate } from '../../../engine/vocabulary.ts';
import type { World } from '../../../engine/world.ts';
import { commitPaths } from '../../../workspace/commits.ts';
import { Git } from '../../../workspace/git.ts';
import { retireBrief } from '../briefs.ts';
import { commitGate } from '../history/commit-gate.ts';
import { RETIREMENT_SUBJECT, retirementSubject } from '../history/commits.ts';
import { leftovers, retirementFaults, type Shipment } from '../history/retirement.ts';
import { parseVerdict } from '../mailbox/verdict.ts';
import type { Dispatch } from '../rules/evaluation.ts';
import { covers } from '../rules/paths.ts';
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
}

/** Has the evaluator commit a SHIP, and verifies that it did. Returns why not, if the operator gives the SHIP up. */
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
    generated: candidate.rewritten,
  };
  const verify = (name: string): Promise<Shortfall> =>
    step(sitting, name, (world) => shortfallOf(sitting, world, candidate, shipment));

  let shortfall: Shortfall = { faults: [], isStale: false };
  for (let round = 1; ; round++) {
    const name = `retirement-${round}`;
    if (!shortfall.isStale) await takeTurn(sitting, shipment, round, shortfall.faults);
    shortfall = await verify(name);
    if (shortfall.faults.length === 0) return null;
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
    if (shortfall.faults.length === 0) return null;
  }
}

async function takeTurn(
  sitting: Sitting,
  shipment: Shipment,
  round: number,
  faults: string[],
): Promise<void> {
  const { mailbox, plannedAt } = sitting;
  const due = await step(sitting, `retirement-${round}/due`, async ({ root }) => {
    setState(mailbox, { status: 'needs_retirement', phase: 'ship-awaiting-retirement', verdict: 'SHIP' });
    const { slices } = await commitGate(mailbox, { plannedAt });
    return {
      ...(await leftovers(new Git(root), mailbox, shipment)),
      slices: slices.map(({ id }) => id),
      commits: slices.flatMap(({ commits }) => commits.toReversed()),
    };
  });
  const { reply } = await perform(sitting, 'evaluator', {
    job: 'retire',
    name: round === 1 ? undefined : String(round),
    brief: retireBrief(sitting, { ...due, faults }),
    env: dispatchVariables(shipment),
    owns: ['VERDICT.md'],
    mayWrite: [],
  });
  if (!requestsIn(reply).some((subject) => RETIREMENT_SUBJECT.test(subject))) return;

  await step(sitting, `retirement-${round}/commits`, async ({ root }) => {
    const id = `${sitting.run.id}/${shipment.attempt}/retire-${round}`;
    const message =
      sliceRequestsIn(reply)[0]?.subject ?? `slice(${due.slices.at(-1)}): commit what was left over`;
    const last = await commitPaths(root, {
      message,
      id: `${id}/slice`,
      includes: (path) => due.owed.includes(path),
    });
    const product = [...due.commits, ...(last ? [last] : [])];
    const cited = product.length > 0 ? product : [shipment.pin ?? []].flat();
    const { commits } = parseVerdict(mailbox.read('VERDICT.md'));
    for (const sha of cited.filter((each) => !commits.includes(each)))
      mailbox.append('VERDICT.md', `commit: ${sha}`);
    const includes = (path: string): boolean => covers(shipment.path, path);
    await commitPaths(root, { message: retirementSubject(shipment.iteration), id, includes });
  });
}

async function shortfallOf(
  { mailbox }: Sitting,
  world: World,
  graded: Candidate,
  shipment: Shipment,
): Promise<Shortfall> {
  const changes = await world.changes(graded.tree, await world.currentTree());
  const changed = changes.map(({ path }) => path).filter((path) => !graded.rewritten.includes(path));
  if (changed.length > 0)
    return { faults: [`Files have changed since they were graded: ${listed(changed)}.`], isStale: true };
  return { faults: await retirementFaults(new Git(world.root), mailbox, shipment), isStale: false };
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
