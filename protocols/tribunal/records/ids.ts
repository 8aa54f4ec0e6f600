import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import type { unstable } from 'enbanc';

const CROCKFORD_BASE32 = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

// Every id is derived from the run, so that each host of a run arrives at the same ones.

export function taskId(state: unstable.RunState): string {
  return derivedUlid(state, 0, 'task');
}

export function iterationId(state: unstable.RunState, iteration: number): string {
  return derivedUlid(state, iteration, 'iteration');
}

export function judgeId(state: unstable.RunState, iteration: number, role: string): string {
  return derivedUlid(state, iteration, `judge/${role}`);
}

export function eventId(state: unstable.RunState, sequence: number): string {
  const hex = digest(`${state.id}/${state.startedAt}/${sequence}`).toString('hex');
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, '$1-$2-4$3-8$4-$5');
}

export function projectKey({ remoteUrl, mainCheckout }: unstable.Plan['repository']): string {
  return digest(remoteUrl ? `remote:${remoteUrl}` : `root:${mainCheckout}`).toString('hex', 0, 6);
}

export function machineId(): string {
  return digest(hostname()).toString('hex', 0, 16);
}

/** `order` goes into the time part, which makes iteration folders sort as they ran. */
function derivedUlid(state: unstable.RunState, order: number, name: string): string {
  const time = (Date.parse(state.startedAt) + order).toString(32).padStart(10, '0');
  const digits = [...time].map((digit) => Number.parseInt(digit, 32));
  // The random part of a ULID is written from its last character to its first.
  const random = [...digest(`${state.id}/${order}/${name}`).subarray(0, 16)]
    .map((byte) => byte >> 3)
    .toReversed();
  return [...digits, ...random].map((digit) => CROCKFORD_BASE32[digit]).join('');
}

function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
