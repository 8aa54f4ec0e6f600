import { adapterFor, builtInAgents } from '../../runners/agents/index.ts';
import { COMMON_VARIABLES, pickVariables } from '../../runners/agents/variables.ts';
import type { ProjectLogin, RunningTurn, TurnOutcome, TurnRequest } from '../../runners/contract.ts';
import { whyNotListed } from '../../runners/skills/listing.ts';
import { startTurn } from '../../runners/turn.ts';
import type { RunLog } from '../engine/journal/run-log.ts';
import type { PlannedSkill } from '../engine/plan.ts';
import type { AgentsPort, TurnJob, TurnReport } from '../engine/ports.ts';
import type { Service } from '../engine/service.ts';
import { authorOf } from '../engine/state/queries.ts';
import type { Vitals } from '../engine/state/status.ts';
import type { Seat } from '../engine/vocabulary.ts';
import type { RunRecords } from '../runs/records.ts';
import type { RunCommandGate } from './command-gate/index.ts';
import { withShimOnPath } from './command-gate/shim.ts';
import { startExternalTurn } from './external-turn.ts';
import { warnIfPossible } from './open-log.ts';
import type { Panes } from './panes.ts';
import { ProjectLogins } from './project-logins.ts';
import { agentSpec, isExternal, isSameModel, kinshipWarnings } from './roster.ts';
import { sandboxParagraph } from './sandbox/brief.ts';
import { RunSandbox } from './sandbox/run-sandbox.ts';
import { setAside } from './sandbox/startup-files.ts';
import { lostSandboxWarnings } from './sandbox/state.ts';
import { steeringNote } from './steering-note.ts';
import { maskCredentials } from './workspace/credentials.ts';
import type { RunWorkspace } from './workspace/run-workspace.ts';

export interface AgentsOptions {
  records: RunRecords;
  log: RunLog;
  panes: Panes;
  workspace: RunWorkspace;
  commands: RunCommandGate;
  service(): Service | null;
  onHeartbeat(): void;
}

const AT_THE_GATE = 'waits for you to allow a command';

/** Runs each turn in its role's pane, and knows which are running. */
export class Agents implements AgentsPort {
  readonly #options: AgentsOptions;
  readonly #logins: ProjectLogins;
  readonly #running = new Map<string, RunningTurn>();
  readonly #servedModels = new Map<string, string>();
  /** The dialogs that ended a turn, since nobody was there to answer them. */
  readonly #unanswered = new Map<string, string>();

  constructor(options: AgentsOptions) {
    this.#options = options;
    const { log, commands } = options;
    this.#logins = new ProjectLogins(log);
    log.subscribe(() => {
      for (const [role, turn] of this.#running) turn.hold?.(commands.isWaiting(role) ? AT_THE_GATE : null);
    });
    let wasFrozen = log.state.controls.frozen;
    log.subscribe(() => {
      const { frozen } = log.state.controls;
      if (frozen === wasFrozen) return;
      wasFrozen = frozen;
      for (const turn of this.#running.values()) {
        if (frozen) turn.freeze();
        else turn.thaw();
      }
    });
  }

  async run(job: TurnJob): Promise<TurnReport> {
    const { role } = job.seat;
    this.#warnOfKinship(job.seat);
    const projectLogin = await this.#projectLoginFor(job);
    const endRecording = this.#options.panes.begin(job.turn);
    const running = this.#start(job, projectLogin);
    const interrupt = (): void => running.interrupt();
    this.#running.set(role, running);
    if (this.#options.log.state.controls.frozen) running.freeze();
    if (job.signal.aborted) interrupt();
    job.signal.addEventListener('abort', interrupt);
    this.#options.onHeartbeat();
    try {
      const outcome = withoutModelKeys(await running.outcome);
      const dialog = this.#unanswered.get(role);
      if (dialog === undefined || outcome.failure?.kind !== 'interrupted') return withLoginHint(outcome, job);
      const message = `${job.seat.agent} ${dialog}. Resume in a terminal, and answer it in its pane.`;
      return { ...outcome, result: null, failure: { ...outcome.failure, kind: 'dialog', message } };
    } finally {
      endRecording();
      job.signal.removeEventListener('abort', interrupt);
      for (const byRole of [this.#running, this.#servedModels, this.#unanswered]) byRole.delete(role);
      this.#options.commands.endTurn(role);
    }
  }

  folderOf(turn: { number: number; role: string }): string {
    return this.#options.records.turn(turn);
  }

  listsSkill({ role, like, agent, access }: Seat, skill: PlannedSkill): boolean {
    const { plan } = this.#options.log.state;
    if (plan.skillMode === 'injection') return false;
    const obstacle = whyNotListed(
      { agent: agentSpec(plan, agent), access, fullAccess: plan.fullAccess, env: process.env },
      skill,
    );
    if (obstacle !== null && plan.skillMode === 'native') {
      this.#warn(`${like ?? role} gets the skill ${skill.name} in its brief, since ${obstacle}.`);
    }
    return obstacle === null;
  }

  vitals(): Vitals {
    const turns = [...this.#running].map(([role, turn]) => [
      role,
      {
        pid: turn.pid,
        servedModel: this.#servedModels.get(role),
        ...turn.heartbeat(),
        // With no reason, since that stands for a dialog in the pane, and this is answered in the inbox.
        ...(this.#options.commands.isWaiting(role) && { state: 'needs-you', reason: undefined }),
      },
    ]);
    return { pid: process.pid, turns: Object.fromEntries(turns) };
  }

  /** An author in the user's own checkout finds it by itself. */
  async #projectLoginFor(job: TurnJob): Promise<ProjectLogin | undefined> {
    const { plan } = this.#options.log.state;
    const adapter = adapterFor(agentSpec(plan, job.seat.agent));
    await this.#logins.load();
    const isAtHome = job.place === 'checkout' && !plan.worktree && !isJudge(job);
    return adapter && !isAtHome ? this.#logins.of(adapter) : undefined;
  }

  #start(job: TurnJob, projectLogin: ProjectLogin | undefined): RunningTurn {
    const { turn, seat, cwd, brief, schema, conversation, isValid } = job;
    const { records, log, panes, workspace, commands } = this.#options;
    const { id, plan } = log.state;
    const pane = panes.of(seat.role);
    if (isExternal(plan, seat.agent))
      return startExternalTurn(this.#options.service(), job, records.turn(turn));
    const agent = agentSpec(plan, seat.agent);
    const env = {
      ...withShimOnPath(
        inherited(workspace.environmentFor(job), job.inherits, { agent, projectLogin }),
        records.home,
      ),
      ENBANC_RUN: id,
      ENBANC_ROLE: seat.like ?? seat.role,
      ENBANC_SEAT: seat.role,
      ENBANC_JOB: turn.job,
      ENBANC_ITERATION: String(turn.iteration),
      ...job.env,
    };
    const root = workspace.rootOf(job);
    const sandbox = new RunSandbox(records, plan).forTurn(job, root, { agent, env });
    const notes = [
      steeringNote(root, workspace.revertedFor(job)),
      sandbox && sandboxParagraph(plan, job, sandbox),
    ];
    for (const text of lostSandboxWarnings(plan)) this.#warn(text);
    const running = startTurn({
      agent,
      model: seat.model,
      access: seat.access,
      fullAccess: plan.fullAccess,
      interactive: seat.interactive,
      isJudge: isJudge(job),
      projectLogin,
      cwd,
      env,
      sandbox,
      folder: records.turn(turn),
      brief: [brief, ...notes].filter(Boolean).join('\n\n'),
      attachments: job.attachments,
      skills: job.skills,
      schema,
      conversation,
      limits: plan.timeouts,
      isValid,
      gate: commands.beginTurn(job),
      pane,
      onHeartbeat: () => this.#noteHeartbeat(job),
      onModel: (model) => this.#noteModel(seat, model),
      onCompaction: () => this.#noteCompaction(job),
      onWarning: ({ text }) => this.#warn(`${seat.role}, iteration ${turn.iteration}: ${text}`),
    });
    void running.outcome.then(() => setAside(sandbox?.forbidden ?? [], records));
    return running;
  }

  #noteHeartbeat({ seat, isUnattended }: TurnJob): void {
    const running = this.#running.get(seat.role);
    const heartbeat = running?.heartbeat();
    if (heartbeat?.state === 'needs-you' && isUnattended()) {
      this.#unanswered.set(seat.role, heartbeat.reason ?? 'waits for an answer');
      running?.interrupt();
    }
    this.#options.onHeartbeat();
  }

  #noteModel({ role, model }: Seat, served: string): void {
    this.#servedModels.set(role, served);
    if (model !== null && !isSameModel(model, served)) {
      this.#warn(`${role} asked for ${model}, but ${served} answered.`);
    }
    this.#options.onHeartbeat();
  }

  #noteCompaction({ turn, seat }: TurnJob): void {
    try {
      this.#options.log.record({ type: 'turn.compacted', turn: turn.number, role: seat.role });
    } catch {
      // A journal that cannot be written is reported by the next step, which stops the run.
    }
  }

  /** A fallback, a reassignment or a second opinion can seat a judge of the author's family at any time. */
  #warnOfKinship(seat: Seat): void {
    const { state } = this.#options.log;
    const author = authorOf(state);
    const turn = state.lastTurns.get(author.role);
    if (!turn || author.part !== 'author') return;
    const asItWorked = { ...author, agent: turn.agent, model: turn.ended?.servedModel ?? turn.model };
    for (const text of kinshipWarnings(state.plan, [asItWorked, seat])) this.#warn(text);
  }

  #warn(text: string): void {
    const { log } = this.#options;
    if (!log.state.warnings.includes(text)) warnIfPossible(log, text);
  }
}

/** A role that gets only some of the user's variables still gets those that its agent needs to work. */
function inherited(
  env: NodeJS.ProcessEnv,
  names: string[] | null,
  { agent, projectLogin }: Pick<TurnRequest, 'agent' | 'projectLogin'>,
): NodeJS.ProcessEnv {
  if (names === null) return env;
  // A command under a built-in name is taken for a wrapper of that agent.
  const adapter = adapterFor(agent) ?? adapterFor({ name: agent.name });
  const needed = adapter?.variables({ ...env, ...projectLogin?.env }) ?? [];
  return pickVariables(env, [...names, ...COMMON_VARIABLES, ...needed]);
}

/** An agent has its own key among its variables, and what it says goes on into briefs, the journal and pull requests. */
function withoutModelKeys(outcome: TurnOutcome): TurnOutcome {
  const variables = pickVariables(
    process.env,
    builtInAgents.flatMap((agent) => agent.variables(process.env)),
  );
  // Unlike a model's key, a password such as that of a local store may be in the project's tests, and in a proof.
  const keys = Object.fromEntries(
    Object.entries(variables).filter(([name]) => /(API_KEY|TOKEN)$/.test(name)),
  );
  const mask = (text: string): string => maskCredentials(text, keys, []);
  if (outcome.failure === null) return { ...outcome, result: mask(outcome.result) };
  const { message, lastLines } = outcome.failure;
  return {
    ...outcome,
    failure: { ...outcome.failure, message: mask(message), lastLines: lastLines.map(mask) },
  };
}

/** A login that works in the user's own terminal may not reach every role. */
function withLoginHint(report: TurnReport, { inherits, place }: TurnJob): TurnReport {
  if (report.failure?.kind !== 'login' || (inherits === null && place === 'checkout')) return report;
  const hint = inherits
    ? 'This role gets only some of your variables: if it needs another, list that in builder_env.'
    : 'If its login is in an ignored file of the project, list that in workspace.copy.';
  return {
    ...report,
    result: null,
    failure: { ...report.failure, message: `${report.failure.message} ${hint}` },
  };
}

function isJudge({ seat, place }: TurnJob): boolean {
  return seat.part === 'reviewer' || place === 'copy';
}
