import type { Candidate, Run } from 'enbanc';
import type { Settings } from './settings.ts';
import type { Stamp } from './task/entries.ts';
import { filesOf } from './task/folder.ts';

const ROLES = { Generator: 'generator', Discriminator: 'discriminator', Arbiter: 'arbiter' };

/**
 * A task in the course of a run. `task` is updated in place from the results of steps alone, so playing
 * again from the top rebuilds it exactly.
 */
export interface Proceeding extends Settings {
  run: Run;
}

/** One design version or one submission, before its reviewers. */
export interface Sitting extends Proceeding {
  iteration: Iteration;
  candidate: Candidate;
}

/** Brings the task's folder up to date. */
export async function save({ run, task }: Proceeding, key: string): Promise<void> {
  const conversations = await run.conversations(`${key}/conversations`);
  await run.writeRecords(`${key}/files`, filesOf(task, conversations, { run: run.id, base: run.base }));
}

/** A step's key within a sitting. It is heard again under other keys if its files change, or a judge joins. */
export function keyIn({ iteration, candidate }: Sitting, name: string): string {
  return `${iteration.number}/${candidate.tree.slice(0, 12)}/${iteration.panel('arbiter').length}/${name}`;
}

/** Notes which models were launched, whatever they call themselves, and the date. */
export async function stamp(sitting: Sitting): Promise<Stamp> {
  const { run, task } = sitting;
  const players = Object.entries(await run.players(keyIn(sitting, 'players')));
  const models = Object.fromEntries(
    players.map(([role, { agent, model }]) => [role, model ? `${agent}:${model}` : agent]),
  );
  task.design.models = Object.entries(ROLES)
    .map(([name, role]) => `${name}=${models[role]}`)
    .join(', ');
  return { models, date: await run.today(keyIn(sitting, 'date')) };
}
