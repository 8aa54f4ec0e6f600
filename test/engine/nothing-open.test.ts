import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { makeFolder } from '../support/repository.ts';
import { FILES, META, simulateRun, verdict } from './simulated-run.ts';

const FAULTS = [
  { id: 'crash', text: 'It crashes on empty input', file: 'a.js' },
  { id: 'leak', text: 'The socket is never closed', file: 'b.js' },
  { id: 'gap', text: 'Half of the task is missing' },
];
const NIT = { id: 'naming', text: 'A clumsy name', file: 'c.js', blocking: false };
const MOST_RESUMES = 25;

const rarely = (arbitrary, times = 5) =>
  fc.option(arbitrary, { freq: 2 }).chain((value) => fc.nat(times).map((die) => (die === 0 ? value : null)));
const note = fc.record({ name: fc.constant('note'), role: fc.constantFrom(undefined, 'actor', 'standard') });
const waiver = fc.record({
  name: fc.constant('waive'),
  id: fc.constantFrom(NIT.id, ...FAULTS.map(({ id }) => id)),
});
const turns = fc.infiniteStream(
  fc.record({
    edits: fc.constantFrom(...FILES),
    raises: rarely(fc.constantFrom(...FAULTS), 2),
    nitpicks: fc.boolean(),
    rules: fc.constantFrom('silent', 'silent', 'closes', 'closes', 'closes', 'stands'),
    meanwhile: rarely(fc.oneof(note, waiver, fc.constant({ name: 'stop' })), 8),
  }),
);
const pauses = fc.infiniteStream(
  fc.oneof(
    { weight: 6, arbitrary: fc.constant({ name: 'go-on' }) },
    note,
    waiver,
    fc.constant({ name: 'second-opinion' }),
    fc.record({ name: fc.constant('rewind'), iteration: fc.integer({ min: 1, max: 3 }) }),
  ),
);

test('no sequence of reviews, rulings, waivers, notes, rewinds and restarts passes with anything open', async () => {
  const seen = { passes: 0, closedBlockers: 0, notes: 0, rewinds: 0, heldByBlocker: 0, heldByNote: 0 };

  await fc.assert(
    fc.asyncProperty(fc.noShrink(turns), fc.noShrink(pauses), async (nextTurns, nextPauses) => {
      const { state, said, notes } = await playOut(nextTurns, nextPauses, seen);
      if (state.outcome !== 'accepted') return;
      const finished = said.filter(({ number }) => state.turns[number - 1].state === 'done');
      const live = finished.filter(({ iteration }) => !state.iterations[iteration - 1].abandoned);

      expect(notes.filter((text) => !finished.some(({ brief }) => brief.includes(text)))).toEqual([]);
      const raised = live.flatMap((turn) => turn.raised.map((fault) => ({ turn, fault })));
      const unwaived = raised.filter(({ fault }) => !state.waivers.has(fault.id));
      expect(unwaived.filter(({ turn, fault }) => !isClosedLater(live, turn, fault))).toEqual([]);

      seen.passes++;
      seen.closedBlockers += unwaived.length;
      seen.notes += notes.length;
      seen.rewinds += Number(state.iterations.some(({ abandoned }) => abandoned));
    }),
    { numRuns: 150 },
  );

  for (const [what, count] of Object.entries(seen)) expect(count, what).toBeGreaterThan(3);
});

/** The rule, worked out from what the judges were shown and what they said, and not from the engine's ledger. */
function isClosedLater(turns, raising, { id, file }) {
  const hasChanged = ({ versions }) =>
    FILES.some((name, index) => (file ?? name) === name && versions[index] !== raising.versions[index]);
  const closes = (turn) =>
    turn.shown.includes(id) &&
    !turn.raised.some((fault) => fault.id === id) &&
    (turn.rules === 'closes' || (turn.rules === 'silent' && hasChanged(turn)));
  const later = turns.filter(({ number, isJudge }) => isJudge && number > raising.number);
  if (later.some((turn) => turn.role === raising.role && closes(turn))) return true;

  // A second opinion has left by the next iteration, and then all the judges of one iteration must close it.
  return later.some(({ iteration }) => {
    const panel = new Map(
      later.filter((turn) => turn.iteration === iteration).map((turn) => [turn.role, turn]),
    );
    return /-\d+$/.test(raising.role) && iteration > raising.iteration && [...panel.values()].every(closes);
  });
}

async function playOut(nextTurns, nextPauses, seen) {
  const [said, notes] = [[], []];
  const operate = (run, command) => {
    const text = `note number ${run.state.seq}.`;
    try {
      run.command({ ...command, text, reason: 'It is tolerated.' });
      if (command.name === 'note') notes.push(text);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
    }
  };

  const run = simulateRun(makeFolder(), ({ turn, seat, brief, referrals }, running) => {
    const { edits, raises, nitpicks, rules, meanwhile } = nextTurns.next().value;
    if (meanwhile) operate(running, meanwhile);
    if (meanwhile?.name === 'stop') return null;
    if (seat.part === 'author') running.edit(edits);
    const isJudge = seat.part === 'reviewer';
    const [shown, raised] = [referrals.map(({ id }) => id), isJudge && raises ? [raises] : []];
    said.push({ ...turn, brief, isJudge, shown, raised, rules, versions: running.versions });
    if (!isJudge) return seat.part === 'author' ? 'Done.' : META;
    return verdict({
      passed: raised.length === 0,
      findings: [...raised.map((fault) => ({ ...fault, blocking: true })), ...(nitpicks ? [NIT] : [])],
      rulings: rules === 'silent' ? undefined : shown.map((id) => ({ id, stands: rules === 'stands' })),
    });
  });

  run.command({ name: 'break', mode: 'gate' });
  for (let resumes = 0; resumes < MOST_RESUMES; resumes++) {
    await run.resume();
    const { outcome, questions } = run.state;
    if (outcome === 'stopped') run.command({ name: 'resume', caps: {}, agents: {} });
    else if (outcome) break;
    const [question] = questions;
    expect(question?.kind, question?.text).not.toBe('fault');
    seen.heldByBlocker += Number(question?.kind === 'outvoted');
    seen.heldByNote += Number(question?.kind === 'note');

    const command = nextPauses.next().value;
    const goOn = question ? { name: 'answer', choice: 'send-back' } : { name: 'continue' };
    operate(run, command.name === 'go-on' ? goOn : command);
  }
  run.close();
  return { state: run.state, said, notes };
}
