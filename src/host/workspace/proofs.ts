import { join, posix } from 'node:path';
import { errorMessage } from '../../base/errors.ts';
import { Queue } from '../../base/queue.ts';
import type { CheckResult, ProofResult } from '../../engine/evidence-vocabulary.ts';
import { baseOf } from '../../engine/gate/baseline.ts';
import type { ProofRequest } from '../../engine/ports.ts';
import { proofOutcome } from '../../evidence/proof-outcome.ts';
import { traceChecksIn } from '../../evidence/tampering/reach.ts';
import { isTestPath } from '../../evidence/test-side/paths.ts';
import { splitChange } from '../../evidence/test-side/split-change.ts';
import { parentsOf, repositoryPath } from '../../workspace/paths.ts';
import type { Checkout } from '../../workspace/snapshots/checkout.ts';
import type { Grounds, RunCopies } from './copies.ts';

/** Why the command gate does not let a line run in a folder, or null. */
export type Refusal = (line: string, cwd: string) => Promise<string | null>;

const RUNS = 2;
const MOST_HIDDEN = 200;

/** Runs reviewers' proofs, one at a time, each time in a fresh copy that has no more of the user's than a reviewer's has. */
export class RunProofs {
  readonly #grounds: Grounds;
  readonly #copies: RunCopies;
  readonly #homeOf: (worktree: ProofRequest['worktree']) => Checkout;
  readonly #queue = new Queue();

  constructor(grounds: Grounds, copies: RunCopies, homeOf: (worktree: ProofRequest['worktree']) => Checkout) {
    this.#homeOf = homeOf;
    this.#grounds = grounds;
    this.#copies = copies;
  }

  run(request: ProofRequest, refusal: Refusal, signal: AbortSignal): Promise<ProofResult> {
    return this.#queue.run(async () => {
      const { state, checkout, shell } = this.#grounds;
      const { proof } = request;
      const isOffered = request.first === null;
      const { subfolder } = state.plan.repository;
      const home = this.#homeOf(request.worktree);
      const copy = this.#copies.forProofs(signal, home);
      const roots = new Set([home.root, checkout.root, state.plan.worktree?.origin ?? checkout.root]);
      const files = await this.#placeFiles(request);
      if (typeof files === 'string') return unrun(files);
      const refused = await refusal(proof.command, join(copy.path, subfolder));
      if (refused !== null) return unrun('the command gate refused it', refused);

      const withFiles = { tree: await checkout.withFiles(await this.#withFirstTests(request), files) };
      const runs: CheckResult[] = [];
      try {
        // One green run says that an offered proof does not reproduce, and one red run that a proved fault is not mended.
        while (runs.length < RUNS && runs.at(-1)?.passed !== isOffered) {
          const lacks = await this.#copies.fill(copy, withFiles, baseOf(state));
          // Its output goes to models, and into reports.
          const secrets = lacks
            .slice(0, MOST_HIDDEN)
            .flatMap((path) => [...roots].map((root) => join(root, path)));
          const { command, inherits } = proof;
          runs.push(
            await shell.run({
              command,
              root: copy.path,
              folder: subfolder,
              inherits,
              secrets,
              count: 'output',
              signal,
            }),
          );
        }
      } catch (error) {
        signal.throwIfAborted();
        return unrun('its copy could not be made', errorMessage(error));
      } finally {
        await copy.remove();
      }
      return proofOutcome(proof, runs, request.first?.ran);
    });
  }

  /**
   * A proof that brings its own test runs beside the helpers and settings that it first had, so that no change to those
   * can turn it green. One about the tests themselves needs them as they are.
   */
  async #withFirstTests({ proof, tree, first }: ProofRequest): Promise<string> {
    const { state, checkout } = this.#grounds;
    if (!first?.tree || !proof.files || isTestPath(first.file ?? '')) return tree;
    const reach = await traceChecksIn(checkout, first.tree, [proof.command], state.plan.repository.subfolder);
    return (await splitChange(checkout, first.tree, tree, { reach, isExempt: () => false })).withOldTests();
  }

  /** The proof's files by path from the root, or why they cannot go there. */
  async #placeFiles({ proof, tree, first }: ProofRequest): Promise<Map<string, string> | string> {
    const { state, checkout } = this.#grounds;
    const present = await checkout.files(tree);
    const files = new Map<string, string>();
    for (const [written, text] of Object.entries(proof.files ?? {})) {
      const path = posix.isAbsolute(written)
        ? null
        : repositoryPath(posix.join(state.plan.repository.subfolder, written));
      if (!path || /(^|\/)\.git(\/|$)|\0/i.test(path))
        return `its file ${written} is not at a relative path in the project`;
      // With the source replaced, it would show a fault of its own making.
      const isOverwrite = first === null && present.has(path) && !isTestPath(path);
      const isFolder = [...present.keys()].some((other) => other.startsWith(`${path}/`));
      if (
        isOverwrite ||
        isFolder ||
        parentsOf(path).some((parent) => present.has(parent) || files.has(parent))
      ) {
        return `its file ${written} would replace a part of the work`;
      }
      files.set(path, text);
    }
    return files;
  }
}

function unrun(ending: string, output = ''): ProofResult {
  return { outcome: 'could-not-run', isGreen: false, ending, output };
}
