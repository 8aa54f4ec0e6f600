import { join } from 'node:path';
import { type Fork, prose, repo, type Worktree } from 'enbanc';
import { type Account, buildBrief } from '../briefs.ts';
import { commitGate } from '../history/commit-gate.ts';
import { commitsIn } from '../history/commits.ts';
import { type Iteration, log, step } from '../iteration.ts';
import { Mailbox } from '../mailbox/folder.ts';
import { appendLog, mendLog, parseLog } from '../mailbox/log.ts';
import { parsePlan, type Slice } from '../mailbox/plan.ts';
import { parseState } from '../mailbox/state.ts';
import { covers, isCodeChanging } from '../rules/paths.ts';
import { wavesOf } from '../rules/waves.ts';
import { sliceRequestsIn, takeTurn } from '../turns/take-turn.ts';

/** Gives each slice that is due to a builder, wave by wave. With none due, one builder gets the task as a whole. */
export async function build(iteration: Iteration, task: string): Promise<Account[]> {
  const { mailbox, settings, number } = iteration;
  const had = await commitCounts(iteration);
  const { slices, frozen } = await step(iteration, 'slices', () => ({
    slices: parsePlan(mailbox.read('PLAN.md')).slices ?? [],
    frozen: parseState(mailbox.read('STATE.md')).frozen,
  }));
  const open = slices.filter(
    (slice) => slice.status !== 'complete' && isCodeChanging(slice, settings.mailbox),
  );
  const due = open.filter((slice) => !had.get(slice.id) || slice.iteration === number);
  if (due.length === 0) return [await buildOne(iteration, task, null)];

  const accounts: Account[] = [];
  for (const [index, planned] of wavesOf(due, settings.parallel, frozen).entries()) {
    // An earlier builder may have built more slices than its own, and those are skipped.
    const has = index === 0 ? had : await commitCounts(iteration);
    const wave = planned.filter(({ id }) => has.get(id) === had.get(id));
    const [only] = wave;
    if (wave.length > 1) accounts.push(...(await buildWave(iteration, task, wave)));
    else if (only) accounts.push(await buildOne(iteration, task, only));
  }
  return accounts;
}

async function commitCounts(iteration: Iteration): Promise<Map<string, number>> {
  const { mailbox, plannedAt } = iteration;
  const { slices } = await step(iteration, 'commit-counts', () => commitGate(mailbox, { plannedAt }));
  return new Map(slices.map(({ id, commits }) => [id, commits.length]));
}

/** With a worktree, the iteration's scope is that builder's fork. */
async function buildOne(
  iteration: Iteration,
  task: string,
  slice: Slice | null,
  worktree?: Worktree,
): Promise<Account> {
  const id = slice?.id ?? null;
  if (id) iteration.begun.push(id);
  // The step only has the scoreboard show the slice as building.
  await step(iteration, 'building', () => null);
  const { reply, logged } = await takeTurn(iteration, worktree ? seatFor(id) : 'builder', {
    job: 'build',
    variant: `${id ?? 'task'}${worktree ? '.apart' : ''}`,
    brief: buildBrief(iteration, { task, slice, isApart: worktree !== undefined }),
    env: id ? { TRIO_SLICE: id } : {},
    owns: [],
    ...(worktree ? { group: 'builders', mayWriteInCheckout: [] } : { commits: true }),
  });
  const isLogged = logged.some(
    ({ role, text }) => role === 'builder' && (!worktree || text.includes(String(id))),
  );
  if (!isLogged) {
    await step(iteration, 'logged', () => {
      const own = worktree ? loggedApart(iteration, worktree) : [];
      const summary = [id, reply.trim().split('\n')[0]].filter(Boolean).join(': ');
      for (const text of own.length > 0 ? own : [summary])
        appendLog(iteration.mailbox, iteration.number, 'builder', text);
    });
  }
  return { slice: id, reply };
}

/** What a builder added to the log in its worktree's copy of the mailbox, which does not land. */
function loggedApart({ mailbox, settings }: Iteration, { root }: Worktree): string[] {
  const copy = new Mailbox(join(root, settings.mailbox));
  return parseLog(mendLog(mailbox.read('LOG.md'), copy.read('LOG.md')).added).map(({ text }) => text);
}

/**
 * The builders work at once, and their work lands in the plan's order. A slice that conflicts, or that a hook refuses,
 * is built again on top of the others.
 */
async function buildWave(iteration: Iteration, task: string, wave: Slice[]): Promise<Account[]> {
  const { round } = iteration;
  const builders: { slice: Slice; fork: Fork }[] = [];
  for (const slice of wave) {
    // With the prefix, a slice called "lead" does not share its steps' names with the role.
    const fork = await round.fork(`slice-${slice.id}`, { label: slice.id });
    await fork.seat('builder', { as: seatFor(slice.id) });
    builders.push({ slice, fork });
  }
  const built = await Promise.all(
    builders.map(async ({ slice, fork }) => {
      const account = await buildOne({ ...iteration, scope: fork }, task, slice, fork.worktree);
      return { slice, fork, account };
    }),
  );

  const accounts: Account[] = [];
  const clashed: Slice[] = [];
  for (const { slice, fork, account } of built) {
    const commit = await round.step('collected', (world) => world.workIn(fork.worktree));
    const landing = commit ? await land(iteration, slice, fork.worktree, commit, account.reply) : 'empty';
    const kept = await fork.close();
    const note = `\n\n(From the supervisor: the builder made no commit, so none of this is in the checkout. The operator can get its files from the snapshot ${kept?.slice(0, 12)}.)`;
    if (landing === 'conflict') clashed.push(slice);
    else accounts.push(landing === 'uncommitted' ? { ...account, reply: account.reply + note } : account);
  }
  for (const slice of clashed) accounts.push(await buildOne(iteration, task, slice));
  return accounts;
}

function land(
  iteration: Iteration,
  { id }: Slice,
  worktree: Worktree,
  commit: string,
  reply: string,
): Promise<'landed' | 'conflict' | 'uncommitted'> {
  const { settings } = iteration;
  return step(iteration, 'landed', async (world) => {
    const base = worktree.startCommit;
    const range = `${worktree.head ?? base}..HEAD`;
    const own = (await commitsIn(new repo.Git(worktree.root), range, '--')).toReversed();
    const subjects = [...own, ...sliceRequestsIn(reply)].map(({ subject }) => subject);
    const message = subjects.find((subject) => subject.startsWith(`slice(${id}): `));
    if (!message) return 'uncommitted';

    const includes = (path: string): boolean => !covers(settings.mailbox, path);
    const { conflicts, refusal } = await world.land({ base, commit, message, includes });
    if (conflicts.length === 0 && !refusal) return 'landed';
    const why = refusal
      ? `is refused by ${refusal.command}`
      : `conflicts with its wave in ${prose.listed(conflicts)}`;
    log(iteration, `slice ${id} ${why}, and is built again`);
    return 'conflict';
  });
}

function seatFor(id: string | null): string {
  return `builder-${id}`;
}
