import { ownFindingsOf } from '../../findings/own-findings.ts';
import { subjectOf } from '../../findings/subject.ts';
import { isOwnEscalation } from '../../questions.ts';
import type { Submission } from '../../vocabulary.ts';
import { currentIteration, iterationRecord, reviewedKey } from '../queries.ts';
import type { RunState } from '../state.ts';
import { taskAt } from '../tasks.ts';
import { type Handlers, withdraw } from './handlers.ts';

export const workHandlers = {
  'base.taken'(state, { base }) {
    state.base = base;
    state.baseTakenAt = state.updatedAt;
    // The base of an earlier run is not what the files are now.
    rest(state, base.tree === state.plan.base?.tree ? null : base.tree);
  },

  'change.taken'(state, event) {
    state.change = event;
    for (const { finding, waiver } of state.plan.earlier?.findings ?? []) {
      if (!event.carried.includes(finding.id)) continue;
      state.findings.set(finding.id, finding);
      if (waiver) state.waivers.set(finding.id, { ...waiver, finding, iteration: 0 });
    }
  },

  'files.noted'(state, { tree }) {
    rest(state, tree);
  },

  'files.edited'(state, { before, after, paths }) {
    const record = currentIteration(state);
    const reviewed = record?.gate ? null : record?.candidate;
    const inChange = new Set(reviewed?.files.map(({ path }) => path));
    // Whoever edits a run's own worktree does it for the run.
    const apart = state.plan.worktree ? [] : paths.filter((path) => !inChange.has(path));
    state.operatorEdits.push({ before, after, paths, inReview: Boolean(reviewed), apart });
    rest(state, after.tree);
  },

  'commit.made'(state, { rewritten }) {
    state.commitRefusals = [];
    state.rewrittenByHooks = state.rewrittenByHooks.concat(rewritten);
    if (rewritten.length > 0) state.restingTree = null;
  },

  'commit.refused'(state, { check }) {
    state.commitRefusals.push(check);
    state.restingTree = null;
  },

  'checks.started'(state, { iteration }) {
    state.checking = true;
    if (iteration > 0) state.restingTree = null;
  },

  'checks.finished'(state) {
    state.checking = false;
  },

  'submission.started'(state, { key }) {
    state.examining.add(key);
  },

  'submission.examined'(state, { submission }) {
    state.examining.delete(submission.key);
    state.submissions.set(submission.key, submission);
    state.subjects.set(submission.key, subjectOf(submission));
    state.steps.set(submission.key, { result: submission });
    for (const finding of ownFindingsOf(submission)) {
      state.findings.set(finding.id, finding);
      state.foundIn.set(finding.id, state.subjects.get(submission.key) ?? null);
    }
    const { name } = submission.worktree ?? {};
    if (name) state.forkWork.set(name, withLatest(state.forkWork.get(name) ?? [], submission));
    const task = taskAt(state, submission.key);
    if (task) task.submissions = withLatest(task.submissions, submission);
  },

  'submission.decided'(state, { key, submission, decision, override }) {
    const gate = { key, passed: override?.passed ?? decision.passed, decision, override };
    state.partGates.set(submission, gate);
    Object.assign(taskAt(state, key) ?? {}, { decidedAt: state.seq });
    state.steps.set(key, { result: gate });
  },

  'submission.picked'(state, { key, iteration, among, chosen, why, before }) {
    const editsBefore = state.operatorEdits.length;
    state.pick = {
      key,
      iteration,
      among,
      proposed: chosen,
      why,
      chosen,
      before,
      editsBefore,
      wasChanged: false,
    };
    state.steps.set(key, { result: null });
  },

  'submission.adopted'(state, { key }) {
    const part = state.subjects.get(key)?.part;
    for (const subject of state.subjects.values()) if (subject.part === part) subject.isApart = false;
  },

  'baseline.checked'(state, { checks, rewritten, redInCopies }) {
    state.checking = false;
    state.baseline = { checks, rewritten, redInCopies };
    // A check that is red in a copy is run in the checkout too.
    if (redInCopies?.length || checks.some(({ passed }) => !passed)) state.restingTree = null;
  },

  'iteration.started'(state, { key, iteration, label, loop = null }) {
    state.iteration = iteration;
    state.iterations.push({
      number: iteration,
      label,
      loop,
      pipeline: null,
      candidateKey: `${iteration}/candidate`,
      candidate: null,
      candidates: [],
      subject: null,
      reviews: new Map(),
      secondOpinions: [],
      isConvened: false,
      escalated: null,
      gate: null,
      restorePoint: null,
      timesOutdated: 0,
      abandoned: false,
    });
    state.steps.set(key, { result: iteration });
  },

  'candidate.examined'(state, { key, candidate }) {
    state.checking = false;
    const record = iterationRecord(state, candidate.iteration);
    record.candidate = candidate;
    const standing = record.candidates.filter(
      (earlier) => earlier.key !== key && state.steps.has(earlier.key),
    );
    record.candidates = [...standing, { key, candidate }];
    // What a reviewer wrote is no new work to judge.
    if (key === reviewedKey(key)) {
      if (key !== record.candidateKey) record.reviews = new Map();
      record.candidateKey = key;
      record.subject = subjectOf(candidate);
    }
    for (const finding of ownFindingsOf(candidate)) {
      state.findings.set(finding.id, finding);
      state.foundIn.set(finding.id, record.subject);
    }
    state.steps.set(key, { result: candidate });
    state.rewrittenByHooks = [];
    rest(state, candidate.isExisting ? null : candidate.tree);
  },

  'proof.started'(state) {
    state.checking = true;
  },

  'proof.finished'(state, event) {
    state.checking = false;
    state.proofRuns.push(event);
  },

  'candidate.restored'(state, { iteration, replaced, paths = [], tip }) {
    state.replaced = { ...replaced, paths, tip };
    rest(state, iterationRecord(state, iteration).candidate?.tree ?? null);
    state.controls.restoring = null;
    state.controls.abandonedForks = [];
  },

  'candidate.outdated'(state, { iteration }) {
    const record = iterationRecord(state, iteration);
    record.timesOutdated++;
    record.candidate = null;
    record.candidates = [];
    record.escalated = null;
    record.gate = null;
  },

  'gate.escalated'(state, { iteration, decision }) {
    iterationRecord(state, iteration).escalated = decision;
  },

  'gate.reached'(state, { key, iteration, decision, hold }) {
    const { controls } = state;
    // A step given ahead of time never carries a run past a break, which exists to be looked at.
    const released = controls.stepAhead && hold === null;
    state.gate = { key, iteration, decision, hold, released, override: null };
    controls.stepAhead = false;
    controls.nextGate = null;
  },

  'gate.decided'(state, { key, iteration, passed, decision, override, restorePoint = null }) {
    const gate = { key, passed, decision, override };
    const record = iterationRecord(state, iteration);
    record.gate = gate;
    record.restorePoint = restorePoint;
    if (passed && !record.candidate?.isDesign) state.editsBeforePass = state.operatorEdits.length;
    state.steps.set(key, { result: gate });
    state.gate = null;
    withdraw(state, isOwnEscalation);
  },
} satisfies Partial<Handlers>;

function rest(state: RunState, tree: string | null): void {
  state.restingTree = tree;
  state.hasWaited = false;
}

/** A submission whose step was taken back has the key of the one that replaces it. */
function withLatest(earlier: Submission[], latest: Submission): Submission[] {
  return [...earlier.filter(({ key }) => key !== latest.key), latest];
}
