import { relative } from 'node:path';
import { withPlainNewlines } from '../../base/text-file.ts';
import type { CheckStanding } from '../evidence-vocabulary.ts';
import { rerunProofs } from '../findings/proofs.ts';
import { CHOICES } from '../questions.ts';
import { ask } from '../scope/ask.ts';
import type { Execution } from '../scope/execution.ts';
import { rescueIgnored } from '../scope/ignored-files.ts';
import { noticeEdits } from '../scope/operator-edits.ts';
import { checkOutput, reviewedKey } from '../state/queries.ts';
import type { RunState } from '../state/state.ts';
import { taskAt } from '../state/tasks.ts';
import type { Candidate, Snapshot } from '../vocabulary.ts';
import { baseOf, judgedBaseOf, underStandings } from './baseline.ts';
import { type Checked, checkUntilSettled } from './checks.ts';
import { checkDelivery } from './delivery.ts';
import { askAboutDisputes, findDisputes } from './disputes.ts';
import { checkEvidence } from './evidence.ts';
import { gitWarnings, lostWorkWarnings } from './lost-work.ts';

/** Which candidate to make. */
export interface Examination {
  iteration: number;
  /** The checks to run. */
  standings: CheckStanding[];
  /** What it is compared with, in place of the run's base. */
  base: Snapshot | null;
  /** The tree from which this piece of work began. Files that are as in it count as no work. By default, the base. */
  since?: string;
  isDesign?: boolean;
  /** It is the plan's change, and not an author's work. */
  isExisting?: boolean;
}

/** Makes a candidate of the checkout's files as they are. */
export async function candidateOf(
  execution: Execution,
  key: string,
  examination: Examination,
): Promise<Candidate> {
  const examine = async (): Promise<Candidate> => {
    await noticeEdits(execution);
    const made = examination.isExisting
      ? await examineChange(execution, examination)
      : await makeCandidate(execution, examination, key !== reviewedKey(key));
    const candidate = { ...made, isDesign: examination.isDesign };
    execution.record({ type: 'candidate.examined', key, candidate });
    return candidate;
  };
  const candidate = execution.finished<Candidate>(key)?.result ?? (await execution.effect(examine));
  await askAboutDisputes(execution, key, candidate);
  return candidate;
}

/** `author` is null in a protocol that has none. */
export async function askAboutEmptyChange(
  execution: Execution,
  key: string,
  author: string | null,
  claim: string,
): Promise<void> {
  await ask(execution, {
    key: `${key}/empty`,
    kind: 'empty-change',
    // A task's gate sends the work back, since taking a turn back would cut off those of the other tasks.
    byProtocol: taskAt(execution.state, key) && true,
    text: author ? `${author} changed no file.` : 'There is no change to judge.',
    detail: claim,
    role: author,
    choices: author
      ? [CHOICES.sendBack, { id: 'allow', label: 'Have its answer judged as it is' }, CHOICES.stop]
      : [{ id: 'allow', label: 'Have the files judged as they are' }, CHOICES.stop],
  });
}

/** The change that the run reviews, frozen: the checks run in a copy, and the user may go on working meanwhile. */
async function examineChange(
  execution: Execution,
  { iteration, standings }: Examination,
): Promise<Candidate> {
  const { state, signal } = execution;
  const { workspace } = execution.ports;
  const { tree: baseTree, commit } = judgedBaseOf(state);
  const snapshot = state.change?.head ?? (await workspace.snapshot(`iteration-${iteration}`));
  const { tree } = snapshot;
  const files = await workspace.changes(baseTree, tree);
  if (standings.length > 0) execution.record({ type: 'checks.started', iteration });
  const results = standings.length > 0 ? await workspace.checkInCopy(tree, signal) : [];
  const proofs = await rerunProofs(execution, { tree, part: null, isText: false }, { tree, iteration });
  const checks = [...underStandings(results, standings), ...proofs];
  const examined = { tree, iteration, files, checks, rewritten: checkOutput(state), isExisting: true };
  return {
    ...snapshot,
    ...examined,
    ...(await checkEvidence(execution, examined, baseTree, false)),
    base: { tree: baseTree, commit },
    hasOwnBase: true,
    position: await workspace.position(),
    warnings: [],
    empty: files.length === 0,
  };
}

async function makeCandidate(
  execution: Execution,
  { iteration, standings, base: ownBase, since, isDesign }: Examination,
  isAmended: boolean,
): Promise<Candidate> {
  const { state } = execution;
  const { workspace } = execution.ports;
  const known = checkOutput(state);
  const { results, snapshot, authoredTree, generated } = await check(execution, iteration, standings, known);
  await rescueIgnored(execution);
  const position = await workspace.position();
  const upstream = ownBase ? null : await workspace.baseWithUpstream(position);
  const base = ownBase ?? upstream ?? baseOf(state);
  const start = since === undefined || since === baseOf(state).tree ? base.tree : since;

  const files = await workspace.changes(base.tree, snapshot.tree);
  const work = start === base.tree ? files : await workspace.changes(start, snapshot.tree);
  const { tree } = snapshot;
  const whole = { tree, part: null, isText: false };
  const proofs = isDesign ? [] : await rerunProofs(execution, whole, { tree, iteration });
  const checks = [...underStandings(results, standings), ...proofs];
  const examined = { tree, iteration, files, position, checks, rewritten: generated };
  const delivery = await checkDelivery(execution, examined);
  const earned = isDesign
    ? { checks: delivery.checks, tampering: await workspace.tampering(base.tree, tree) }
    : await checkEvidence(execution, { ...examined, checks: delivery.checks }, base.tree, isAmended);
  const reloaded = await reloadedFiles(execution, snapshot.tree);
  // What the checks left behind is not the author's work.
  const isUntouched =
    authoredTree === withOperatorEdits(state, start) ||
    state.iterations.some(({ candidate }) => candidate?.empty && candidate.tree === authoredTree);
  return {
    ...snapshot,
    ...(upstream && { base: upstream }),
    ...(ownBase && { base: { tree: ownBase.tree, commit: ownBase.commit }, hasOwnBase: true }),
    ...examined,
    ...earned,
    tampering: earned.tampering.filter(({ path }) => !reloaded.includes(path)),
    disputes: isAmended ? undefined : findDisputes(state, examined),
    undelivered: delivery.undelivered,
    warnings: [
      ...(await lostWorkWarnings(execution, snapshot.tree, files, generated, reloaded)),
      ...delivery.warnings,
      ...gitWarnings(state, position, upstream !== null),
    ],
    empty: isUntouched || work.every(({ path, status }) => status === 'added' && generated.includes(path)),
  };
}

/** The protocol's files that a tree has exactly as the operator had them reloaded, so that the change to them is theirs. */
async function reloadedFiles({ state, ports }: Execution, tree: string): Promise<string[]> {
  const { plan, sources } = state;
  if (!plan.sources || sources === plan.sources) return [];
  const loaded = Object.values(sources).flatMap(({ files }) => Object.entries(files));
  const texts = new Map(loaded.map(([path, text]) => [relative(plan.repository.root, path), text]));
  const inTree = await ports.workspace.readFiles(
    tree,
    [...texts.keys()].filter((path) => !path.startsWith('..')),
  );
  return [...inTree]
    .filter(([path, text]) => withPlainNewlines(text) === texts.get(path))
    .map(([path]) => path);
}

/** A tree, and what the operator changed in it before any role did. */
function withOperatorEdits({ operatorEdits }: RunState, tree: string): string {
  return operatorEdits.reduce(
    (now, { before, after, inReview }) => (before === now && !inReview ? after.tree : now),
    tree,
  );
}

async function check(
  execution: Execution,
  iteration: number,
  standings: CheckStanding[],
  known: string[],
): Promise<Checked> {
  if (standings.length > 0) {
    execution.record({ type: 'checks.started', iteration });
    return checkUntilSettled(execution, execution.ports.workspace, `iteration-${iteration}`, known);
  }
  const snapshot = await execution.ports.workspace.snapshot(`iteration-${iteration}`);
  return { results: [], snapshot, authoredTree: snapshot.tree, generated: known };
}
