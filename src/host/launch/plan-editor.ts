import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type ListedProtocol, listProtocols, protocolsForATask } from '../../api/catalog.ts';
import { errorMessage, UsageError } from '../../base/errors.ts';
import { counted } from '../../base/quantities.ts';
import type { RunRequest } from '../../config/request.ts';
import type { Plan } from '../../engine/plan.ts';
import { proposeChecks } from '../../evidence/test-command.ts';
import { type Choices, chosenRequest, type Part, workingProtocol } from './choices.ts';
import { requireNoOperation } from './new-run.ts';
import type { Examinations } from './readiness.ts';

/** Plans a request, or throws why it cannot run. */
export type Planner = (request: RunRequest, examinations: Examinations) => Promise<Plan>;

/** A plan, and the choices that led to it. */
export interface Proposal {
  plan: Plan;
  choices: Choices;
  /** The protocol that a choice of one would replace. */
  protocol: string;
  /** The checks were found in the project, not given by the user. */
  isCheckProposed: boolean;
}

/** The proposal after an action, and what to tell the user. */
export interface Revision {
  proposal: Proposal;
  outcome: { ok: boolean; text: string } | null;
}

/** Plans a run, and plans it again after each change on the launch screen, so that what the screen says stays true. */
export class PlanEditor {
  readonly #request: RunRequest;
  readonly #planner: Planner;
  readonly #examinations: Examinations = new Map();
  /** False for `--no-checks`. */
  readonly #wantsChecks: boolean;
  #first: Plan | null = null;
  #savedConfig: string | undefined;

  constructor(request: RunRequest, planner: Planner, wantsChecks: boolean) {
    this.#request = request;
    this.#planner = planner;
    this.#wantsChecks = wantsChecks;
  }

  get inWorktree(): boolean {
    return this.#request.worktree ?? false;
  }

  get protocols(): ListedProtocol[] {
    const { repository, protocol, tasks, change } = this.#first ?? {};
    const root = repository?.root ?? this.#request.cwd;
    const usual = change ? [] : protocolsForATask(root).map(({ name }) => name);
    return listProtocols(root).filter(
      ({ name, file }) => file || usual.includes(name) || (name === protocol && !tasks),
    );
  }

  /** The plan as the command line and the config have it. */
  async propose(): Promise<Proposal> {
    const proposal = await this.#plan(this.#request, {});
    this.#first = proposal.plan;
    return proposal;
  }

  /** Throws if the run could not start with these choices. One that changes nothing is not kept. */
  async revise(current: Proposal, choices: Choices): Promise<Revision> {
    const proposal = await this.#plan(this.#requestWith(choices), choices);
    if (isDeepStrictEqual(proposal.plan, current.plan)) {
      return { proposal: current, outcome: { ok: true, text: 'The plan is as it was.' } };
    }
    const { name, cap } = workingProtocol(proposal.plan);
    const asked = choices.caps?.maxIterations;
    const isNew = asked && asked !== current.choices.caps?.maxIterations;
    if (!isNew || cap === null || cap === asked) return { proposal, outcome: null };
    const text = `You asked for ${counted(asked, 'iteration')}, which comes to ${cap} in this run of ${name}.`;
    return { proposal, outcome: { ok: true, text } };
  }

  /** Writes the choices to the project's config. */
  async save({ plan, choices }: Proposal): Promise<Revision> {
    const obstacle = this.whyNotSave(plan);
    if (obstacle) throw new UsageError(obstacle);
    const request = this.#requestWith(choices);
    const { saveChoices } = await import('./save-choices.ts');
    const { ownChange, ...outcome } = await saveChoices(request, plan, choices);
    this.#savedConfig ??= ownChange;
    // The file is written by now, so a failure must not hide that.
    const proposal = await this.#plan(request, choices).catch((error: unknown) => {
      throw new UsageError(`${outcome.text}\n${errorMessage(error)}`);
    });
    return { proposal, outcome };
  }

  whyFixed(part: Part, { scripted, jury, protocol }: Plan): string | null {
    const { fromVerb, change } = this.#request;
    if (scripted && (part === 'roles' || part === 'protocol')) {
      return 'A demo’s agents are scripts that were written for its protocol, so both stay as they are.';
    }
    if (part === 'protocol' && fromVerb && !fromVerb.protocol && !change) {
      return `This command runs ${protocol}. For another protocol, use \`enbanc run\`.`;
    }
    return part === 'jury' && !jury ? `${protocol} has no jury to add to or remove from.` : null;
  }

  whyNotSave({ scripted, pullRequest, configCommit, change }: Plan): string | null {
    if (scripted) return 'A demo has no config to save to.';
    if (pullRequest)
      return 'A pull request is reviewed with the config of its base, so nothing is saved here.';
    if (configCommit) return 'This change is reviewed with the config of its base, so nothing is saved here.';
    // A review that mends starts from the files on disk, whichever change it was given.
    if (change?.head.of === 'files' || (change && this.#request.fromVerb)) {
      return 'Nothing was saved, since the config would become part of the change under review. The choices hold for this review.';
    }
    return null;
  }

  #requestWith(choices: Choices): RunRequest {
    return chosenRequest(this.#request, choices, this.#first?.protocol ?? '');
  }

  async #plan(request: RunRequest, choices: Choices): Promise<Proposal> {
    const planned = await this.#planner(request, this.#examinations);
    await requireNoOperation(planned);
    const { checks } = choices;
    // Where the checks are chosen from the files of the base, none may be proposed from those on disk.
    const isCheckProposed =
      !checks && this.#wantsChecks && planned.checks.length === 0 && !planned.configCommit;
    const plan = {
      ...(isCheckProposed ? withProposedChecks(planned) : planned),
      ...(!this.#wantsChecks && { checks: [] }),
      ...(checks && { checks: checks.lines, checksFolder: checks.folder }),
      ...(this.#savedConfig && { savedConfig: this.#savedConfig }),
    };
    return { plan, choices, protocol: request.fromVerb?.protocol ?? plan.protocol, isCheckProposed };
  }
}

/** A run with no check of the user's gets the project's tests: those of the folder it starts in, or else the root's. */
export function withProposedChecks(plan: Plan, root = plan.repository.root): Plan {
  if (plan.checks.length > 0) return plan;
  const { subfolder, root: checkout } = plan.repository;
  const here = subfolder === '' ? [] : proposeChecks(join(root, subfolder), join(checkout, subfolder));
  return here.length > 0
    ? { ...plan, checks: here, checksFolder: subfolder }
    : { ...plan, checks: proposeChecks(root, checkout), checksFolder: '' };
}
