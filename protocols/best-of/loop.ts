import type { Ending, Player, Round, Run } from 'enbanc';
import { actorBrief } from '../tribunal/briefs.ts';
import { play as tribunal } from '../tribunal/loop.ts';
import { settingsSchema } from '../tribunal/settings.ts';
import { knockOut } from './compare.ts';
import { type Entry, nearest, survivors, whyOut } from './entries.ts';

/** Authors try the task side by side, the judges choose among those that are left, and the winner goes through Tribunal. */
export async function play(run: Run): Promise<Ending> {
  const players = await run.step('authors', (world) => {
    const { agent, model, alternates = [] } = world.seat('actor');
    return [{ agent, model }, ...alternates];
  });
  // After `enbanc amend`, the winner is in the files already.
  if (run.amendment !== null) return tribunal(run, { actor: 'winner' });

  const round = await run.round({ name: 'candidates', short: 'all' });
  round.showPipeline(['actor', 'checks', 'jury']);
  const entries = await Promise.all(
    players.map((player, index) => tryTask(round, player, String(index + 1))),
  );
  const left = survivors(entries);
  const dropped = entries.flatMap((entry) =>
    left.includes(entry) ? [] : `Candidate ${entry.label} drops out: ${whyOut(entry)}.`,
  );
  const { best, why, dissent } =
    left.length > 0 ? await knockOut(round, left) : { best: nearest(entries), why: [], dissent: false };
  const verdict =
    left.length > 0
      ? `Candidate ${best.label} wins.`
      : `Candidate ${best.label} came nearest, and goes back to its author.`;
  const proposal = { best: best.candidate, why: [verdict, ...why, ...dropped].join('\n'), dissent };

  const picked = await round.pick(
    entries.map(({ candidate }) => candidate),
    proposal,
  );
  const winner = entries.find(({ candidate }) => candidate.key === picked.key) as Entry;
  for (const { fork } of entries) await fork.close();
  const actor = await run.seat('actor', { as: 'winner', player: winner.player });
  return tribunal(run, { actor, firstWork: (first) => adopt(first, winner) });
}

async function tryTask(round: Round, player: Player, label: string): Promise<Entry> {
  const fork = await round.fork(`candidate-${label}`, { label });
  await fork.seat('actor', { player });
  const { task, checks } = fork;
  const brief = actorBrief({
    task,
    checks,
    settings: settingsSchema.parse(fork.settings),
    iteration: 1,
    previous: null,
  });
  const { reply, failure } = await fork.attempt('actor', () => brief, { retriesFirst: true });
  return { label, player, fork, reply: reply ?? '', failure, candidate: await fork.candidate() };
}

/** Only an edit of the operator's can be in the way, so it is theirs to take back. */
async function adopt(round: Round, { candidate, reply, label }: Entry): Promise<string> {
  for (;;) {
    const { conflicts } = await round.adopt(candidate);
    if (conflicts.length === 0) return reply;
    const text = `Candidate ${label} cannot come into your files, since you have changed the same ones meanwhile.`;
    await round.ask(
      text,
      { retry: 'I have put my changes aside: try again' },
      { kind: 'conflict', detail: conflicts.join('\n') },
    );
  }
}
