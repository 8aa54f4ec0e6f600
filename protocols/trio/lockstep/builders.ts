import { join } from 'node:path';
import { prose, repo, type Worktree } from 'enbanc';
import { buildBrief } from '../briefs.ts';
import { commitGate } from '../history/commit-gate.ts';
import { commitsIn } from '../history/commits.ts';
import { Mailbox } from '../mailbox/folder.ts';
import { appendLog, mendLog, parseLog } from '../mailbox/log.ts';
import { parsePlan, type Slice } from '../mailbox/plan.ts';
import { parseState } from '../mailbox/state.ts';
import { covers, isCodeChanging } from '../rules/paths.ts';
import { wavesOf } from '../rules/waves.ts';
import { log, type Sitting, step } from '../sitting.ts';
import { perform } from '../turns/perform.ts';
import { sliceRequestsIn } from '../turns/requested-commits.ts';

/** What a builder said, for the lead's review. */
export interface Account {
  slice: string | null;
  reply: string;
}

/** Gives each slice that is due to a builder, wave by wave. With none due, one builder gets the task as a whole. */
export async function build(sitting: Sitting, task: string): Promise<Account[]> {
  const { mailbox, settings, number } = sitting;
  const had = await commitCounts(sitting, 'built-before');
  const { slices, frozen } = await step(sitting, 'slices', () => ({
    slices: parsePlan(mailbox.read('PLAN.md')).slices ?? [],
    frozen: parseState(mailbox.read('STATE.md')).frozen,
  }));
  const open = slices.filter(
    (slice) => slice.status !== 'complete' && isCodeChanging(slice, settings.mailbox),
  );
  const due = open.filter(({ id, iteration }) => !had.get(id) || iteration === number);
  if (due.length === 0) return [await buildOne(sitting, task, null)];

  const accounts: Account[] = [];
  for (const [index, planned] of wavesOf(due, settings.parallel, frozen).entries()) {
    // A builder may have seen to more slices than its own.
    const has = index === 0 ? had : await commitCounts(sitting, `built-before-${index + 1}`);
    const wave = planned.filter(({ id }) => has.get(id) === had.get(id));
    const [only] = wave;
    if (wave.length > 1) accounts.push(...(await buildWave(sitting, task, wave)));
    else if (only) accounts.push(await buildOne(sitting, task, only));
  }
  return accounts;
}

async function commitCounts(sitting: Sitting, name: string): Promise<Map<string, number>> {
  const { mailbox, plannedAt } = sitting;
  const { slices } = await step(sitting, name, () => commitGate(mailbox, { plannedAt }));
  return new Map(slices.map(({ id, commits }) => [id, commits.length]));
}

async function buildOne(
  sitting: Sitting,
  task: string,
  slice: Slice | null,
  worktree?: Worktree,
): Promise<Account> {
  const id = slice?.id ?? null;
  const name = `${id ?? 'task'}${worktree ? '.apart' : ''}`;
  if (id) sitting.begun.push(id);
  // For the scoreboard, which then shows the slice as building.
  await step(sitting, `builder-${name}/begun`, () => null);
  const { reply, logged } = await perform(sitting, worktree ? seatFor(id) : 'builder', {
    job: 'build',
    name,
    brief: buildBrief(sitting, { task, slice, isApart: worktree !== undefined }),
    env: id ? { TRIO_SLICE: id } : {},
    owns: [],
    ...(worktree ? { worktree, group: 'builders', mayWrite: [] } : { commits: true }),
  });
  const isLogged = logged.some(
    ({ role, text }) => role === 'builder' && (!worktree || text.includes(String(id))),
  );
  if (!isLogged) {
    await step(sitting, `builder-${name}/logged`, () => {
      const own = worktree ? loggedApart(sitting, worktree) : [];
      const summary = [id, reply.trim().split('\n')[0]].filter(Boolean).join(': ');
      for (const text of own.length > 0 ? own : [summary])
        appendLog(sitting.mailbox, sitting.number, 'builder', text);
    });
  }
  return { slice: id, reply };
}

/** What a builder added to the log in its worktree's copy of the mailbox, which does not land. */
function loggedApart({ mailbox, settings }: Sitting, { root }: Worktree): string[] {
  const copy = new Mailbox(join(root, settings.mailbox));
  return parseLog(mendLog(mailbox.read('LOG.md'), copy.read('LOG.md')).added).map(({ text }) => text);
}

/** The builders work at once, and their work lands in the plan's order. One that conflicts, or that a hook refuses, builds again, on top. */
async function buildWave(sitting: Sitting, task: string, wave: Slice[]): Promise<Account[]> {
  const { run, iteration } = sitting;
  const key = ({ id }: Slice, name: string): string => `${iteration.number}/wave/${id}/${name}`;
  const places: { slice: Slice; worktree: Worktree }[] = [];
  for (const slice of wave) {
    await run.seat(key(slice, 'seat'), { role: seatFor(slice.id), like: 'builder' });
    places.push({
      slice,
      worktree: await run.openWorktree(key(slice, 'worktree'), `${iteration.number}-${slice.id}`),
    });
  }
  const built = await Promise.all(
    places.map(async (place) => ({
      ...place,
      account: await buildOne(sitting, task, place.slice, place.worktree),
    })),
  );

  const accounts: Account[] = [];
  const clashed: Slice[] = [];
  for (const { slice, worktree, account } of built) {
    const commit = await run.collect(key(slice, 'collected'), worktree);
    const landing = commit ? await land(sitting, slice, worktree, commit, account.reply) : 'empty';
    const kept = await run.closeWorktree(key(slice, 'closed'), worktree);
    await run.unseat(key(slice, 'unseat'), seatFor(slice.id));
    const note = `\n\n(From the supervisor: the builder made no commit, so none of this is in the checkout. The operator can get its files from the snapshot ${kept?.slice(0, 12)}.)`;
    if (landing === 'conflict') clashed.push(slice);
    else accounts.push(landing === 'uncommitted' ? { ...account, reply: account.reply + note } : account);
  }
  for (const slice of clashed) accounts.push(await buildOne(sitting, task, slice));
  return accounts;
}

function land(sitting: Sitting, { id }: Slice, worktree: Worktree, commit: string, reply: string) {
  const { run, iteration, settings } = sitting;
  return step(sitting, `wave/${id}/landed`, async (world) => {
    const base = worktree.startCommit;
    const range = `${worktree.head ?? base}..HEAD`;
    const own = (await commitsIn(new repo.Git(worktree.root), range, '--')).toReversed();
    const subjects = [...own, ...sliceRequestsIn(reply)].map(({ subject }) => subject);
    const message = subjects.find((subject) => subject.startsWith(`slice(${id}): `));
    if (!message) return 'uncommitted';

    const includes = (path: string): boolean => !covers(settings.mailbox, path);
    const request = { base, commit, message, id: `${run.id}/${iteration.number}/${id}`, includes };
    const { conflicts, refusal } = await world.land(request);
    if (conflicts.length === 0 && !refusal) return 'landed';
    const why = refusal
      ? `is refused by ${refusal.command}`
      : `conflicts with its wave in ${prose.listed(conflicts)}`;
    log(sitting, `slice ${id} ${why}, and is built again`);
    return 'conflict';
  });
}

function seatFor(id: string | null): string {
  return `builder-${id}`;
}
