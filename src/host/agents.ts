import { randomUUID } from 'node:crypto';
import type { RunningTurn } from '../../runners/contract.ts';
import { startTurn } from '../../runners/turn.ts';
import type { AgentsPort, TurnJob, TurnReport } from '../engine/ports.ts';
import type { RunLog } from '../engine/run-log.ts';
import type { Vitals } from '../engine/status.ts';
import { announceTurn, type Panes } from './panes.ts';
import type { RunRecords } from './records.ts';
import { agentSpec } from './roster.ts';
import type { RunWorkspace } from './workspace.ts';

export interface AgentsOptions {
  records: RunRecords;
  log: RunLog;
  panes: Panes;
  workspace: RunWorkspace;
  onHeartbeat(role: string): void;
}

/** Runs each turn in its role's pane, and knows which are running. */
export class Agents implements AgentsPort {
  readonly #options: AgentsOptions;
  readonly #running = new Map<string, RunningTurn>();
  readonly #conversations = new Map<string, string>();

  constructor(options: AgentsOptions) {
    this.#options = options;
    const { log } = options;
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
    const running = this.#start(job);
    const interrupt = (): void => running.interrupt();
    this.#running.set(role, running);
    if (this.#options.log.state.controls.frozen) running.freeze();
    if (job.signal.aborted) interrupt();
    job.signal.addEventListener('abort', interrupt);
    this.#options.onHeartbeat(role);
    try {
      return await running.outcome;
    } finally {
      job.signal.removeEventListener('abort', interrupt);
      this.#running.delete(role);
    }
  }

  vitals(): Vitals {
    const turns = [...this.#running].map(([role, turn]) => [role, { pid: turn.pid, ...turn.heartbeat() }]);
    return { pid: process.pid, turns: Object.fromEntries(turns) };
  }

  #start({ turn, seat, cwd, brief, schema, continues, isValid }: TurnJob): RunningTurn {
    const { records, log, panes, workspace, onHeartbeat } = this.#options;
    const { id, plan } = log.state;
    const pane = panes.of(seat.role);
    announceTurn(pane, turn);
    const conversation = (continues && this.#conversations.get(seat.role)) ?? randomUUID();
    this.#conversations.set(seat.role, conversation);
    return startTurn({
      agent: agentSpec(plan, seat.agent),
      model: seat.model,
      access: seat.access,
      fullAccess: plan.fullAccess,
      cwd,
      env: {
        ...workspace.environmentFor(seat),
        ENBANC_RUN: id,
        ENBANC_ROLE: seat.role,
        ENBANC_JOB: turn.job,
        ENBANC_ITERATION: String(turn.iteration),
      },
      folder: records.turn(turn),
      brief,
      schema,
      conversation: { id: conversation, handle: continues?.ended?.conversationHandle ?? null },
      limits: plan.timeouts,
      isValid,
      pane,
      onHeartbeat: () => onHeartbeat(seat.role),
    });
  }
}
