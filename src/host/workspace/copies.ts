import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { baseOf, judgedBaseOf } from '../../engine/gate/baseline.ts';
import type { RunState } from '../../engine/state/state.ts';
import type { Seat, Snapshot } from '../../engine/vocabulary.ts';
import type { RunRecords } from '../../runs/records.ts';
import type { RunBase } from '../../runs/run-base.ts';
import { workFolders } from '../../runs/work-home.ts';
import { discardCopies } from '../../workspace/copies/discard.ts';
import type { Wishes } from '../../workspace/copies/originals.ts';
import type { Blueprint } from '../../workspace/copies/rebuild.ts';
import { ReviewCopy } from '../../workspace/copies/review-copy.ts';
import { readSource, type Source } from '../../workspace/copies/source.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import { isSandboxed } from '../sandbox/state.ts';
import type { RunShell } from './shell.ts';

/** The parts of a run's workspace that the others are built on. */
export interface Grounds {
  records: RunRecords;
  state: RunState;
  checkout: Checkout;
  base: RunBase;
  shell: RunShell;
}

/** The throwaway copies of one run: its reviewers', and those in which Enbanc runs checks. */
export class RunCopies {
  readonly #grounds: Grounds;
  readonly #bySeat = new Map<string, ReviewCopy>();
  readonly #warming: Promise<unknown>[] = [];
  /** By role: copies that were filled before their turn. Null where that failed. */
  readonly #ahead = new Map<string, { trees: string; lacks: Promise<string[] | null> }>();
  #inUse = new AbortController();
  #source: Promise<Source> | undefined;
  #head: string | null | undefined;

  constructor(grounds: Grounds) {
    this.#grounds = grounds;
  }

  /** The refs that copies get are read again once HEAD has moved. */
  noteHead(head: string | null): void {
    if (this.#head !== undefined && head !== this.#head) this.#source = undefined;
    this.#head = head;
  }

  warm(): void {
    const { state } = this.#grounds;
    const cold = state.plan.seats.filter(
      ({ role, part, pooled, inCheckout }) =>
        part === 'reviewer' && !pooled && !inCheckout && !this.#bySeat.has(role),
    );
    const base = judgedBaseOf(state);
    const files = state.change ? (state.change.head ?? baseOf(state)) : base;
    for (const seat of cold) {
      const lacks = this.#fillEarly(this.of(seat), files, base);
      // Only the sandbox keeps the checks out of a copy that waits. An author also changes the ignored files.
      if (state.change && state.turns.length === 0 && isSandboxed(state.plan))
        this.#ahead.set(seat.role, { trees: `${base.tree} ${files.tree}`, lacks });
    }
  }

  async prepare(
    seat: Seat,
    candidate: Snapshot,
    base: Snapshot,
    home: Checkout,
  ): Promise<{ folder: string; lacks: string[] }> {
    const copy = this.of(seat, home);
    const trees = `${base.tree} ${candidate.tree}`;
    const ahead = this.#ahead.get(seat.role);
    this.#ahead.delete(seat.role);
    if (seat.part === 'reviewer' && home === this.#grounds.checkout)
      this.#fillAdvisers(trees, candidate, base);
    const lacks = (ahead?.trees === trees && (await ahead.lacks)) || (await this.fill(copy, candidate, base));
    // `base` may be an earlier candidate, and then holds the author's own version.
    await copy.revertSteering(candidate, judgedBaseOf(this.#grounds.state));
    const folder = join(copy.path, this.#grounds.state.plan.repository.subfolder);
    // Git keeps no empty folder, and the run may have been started in one.
    mkdirSync(folder, { recursive: true });
    return { folder, lacks };
  }

  /** `home` is the checkout or fork whose ignored files it gets. A seat's first copy settles that. */
  of({ role, part }: Seat, home: Checkout = this.#grounds.checkout): ReviewCopy {
    const copy =
      this.#bySeat.get(role) ??
      this.#open(role, part === 'reviewer' ? 'review' : null, this.#inUse.signal, home);
    this.#bySeat.set(role, copy);
    return copy;
  }

  /** A copy with all of the user's ignored files, unless the code is a pull request's. No role can have a name that starts with `_`. */
  forChecks(name: `_${string}`, signal: AbortSignal, home: Checkout): ReviewCopy {
    return this.#open(name, this.#grounds.state.plan.pullRequest ? 'review' : 'work', signal, home);
  }

  /** A copy with no more of the user's ignored files than a reviewer gets, since models read a proof's output. */
  forProofs(signal: AbortSignal, home: Checkout): ReviewCopy {
    return this.#open('_proof', 'review', signal, home);
  }

  fill(
    copy: ReviewCopy,
    files: Pick<Snapshot, 'tree'>,
    base: Pick<Snapshot, 'tree'>,
    replacements?: Blueprint['replacements'],
  ): Promise<string[]> {
    const hasHeadMoved = this.#head !== baseOf(this.#grounds.state).position.head;
    return copy.prepare(files, () => this.#grounds.base.footing(base, hasHeadMoved), replacements);
  }

  async remove(role: string): Promise<void> {
    await this.#bySeat.get(role)?.remove();
    this.#bySeat.delete(role);
    this.#ahead.delete(role);
  }

  /** Ends set-up commands that are still running. */
  async close(): Promise<void> {
    this.#inUse.abort();
    this.#inUse = new AbortController();
    this.#bySeat.clear();
    this.#ahead.clear();
    await Promise.allSettled(this.#warming.splice(0));
  }

  async removeAll(): Promise<void> {
    await this.close();
    const { records } = this.#grounds;
    await discardCopies(records.copies, workFolders(records));
  }

  /** An adviser that has had a copy follows the reviewers, so its copy is filled while they work. */
  #fillAdvisers(trees: string, candidate: Snapshot, base: Snapshot): void {
    const { seats, lastTurns } = this.#grounds.state;
    for (const { role, part } of seats) {
      const copy = part === 'adviser' ? this.#bySeat.get(role) : undefined;
      if (!copy || lastTurns.get(role)?.state === 'running' || this.#ahead.get(role)?.trees === trees)
        continue;
      this.#ahead.set(role, { trees, lacks: this.#fillEarly(copy, candidate, base) });
    }
  }

  /** A copy that cannot be made fails again for its turn, where the failure is reported. */
  #fillEarly(copy: ReviewCopy, files: Snapshot, base: Snapshot): Promise<string[] | null> {
    const lacks = this.fill(copy, files, base).catch(() => null);
    this.#warming.push(lacks);
    return lacks;
  }

  #open(
    name: string,
    purpose: Wishes['purpose'] | null,
    signal: AbortSignal,
    checkout: Checkout,
  ): ReviewCopy {
    const { records, state, shell } = this.#grounds;
    return new ReviewCopy({
      checkout,
      source: () => this.#readSource(),
      path: records.amongCopies(name),
      wishes: purpose && { ...shell.wishes(signal), purpose, task: state.plan.task },
    });
  }

  #readSource(): Promise<Source> {
    this.#source ??= readSource(this.#grounds.checkout).catch((error: unknown) => {
      this.#source = undefined;
      throw error;
    });
    return this.#source;
  }
}
