import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { ulid } from 'ulid';
import type { Plan } from '../../../src/engine/plan.ts';
import type { RunState } from '../../../src/engine/state/state.ts';

// Every id is derived from the run, so that each host of a run arrives at the same ones.

export function taskId(state: RunState): string {
  return derivedUlid(state, 0, 'task');
}

export function iterationId(state: RunState, iteration: number): string {
  return derivedUlid(state, iteration, 'iteration');
}

export function judgeId(state: RunState, iteration: number, role: string): string {
  return derivedUlid(state, iteration, `judge/${role}`);
}

export function eventId(state: RunState, sequence: number): string {
  const hex = digest(`${state.id}/${state.startedAt}/${sequence}`).toString('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

export function projectKey({ remoteUrl, mainCheckout }: Plan['repository']): string {
  return digest(remoteUrl ? `remote:${remoteUrl}` : `root:${mainCheckout}`).toString('hex', 0, 6);
}

export function machineId(): string {
  return digest(hostname()).toString('hex', 0, 16);
}

/** `order` goes into the time part, which makes iteration folders sort as they ran. */
function derivedUlid(state: RunState, order: number, name: string): string {
  const bytes = digest(`${state.id}/${order}/${name}`).values();
  return ulid(Date.parse(state.startedAt) + order, () => (bytes.next().value ?? 0) / 256);
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
