import { type Outcome, unstable } from 'enbanc';
import { settingsSchema } from '../settings.ts';
import { projectKey, taskId } from './ids.ts';
import { type Entry, IterationEntries } from './iteration-entries.ts';

const OUTCOMES: Record<Outcome, string> = {
  accepted: 'accepted',
  overridden: 'accepted',
  rejected: 'exhausted_iterations',
  stopped: 'aborted',
};

/** What the original plugin would have emitted for a journal event. `state` includes the event. */
export function entriesFor(event: unstable.Event, state: unstable.RunState): Entry[] {
  if (event.type === 'run.started') return [sessionStart(state)];
  if (event.type === 'run.finished') return [sessionComplete(state, event.outcome)];

  const record = unstable.currentIteration(state);
  if (!record) return [];
  const iteration = (): IterationEntries => new IterationEntries(state, record);
  switch (event.type) {
    case 'iteration.started':
      return [iteration().start()];
    case 'candidate.examined':
      return [iteration().actorComplete(), iteration().empanelled()];
    case 'operator.seated':
      return [iteration().empanelled()];
    case 'turn.started':
      return iteration().turnStart(event.role);
    case 'turn.finished':
      return iteration().turnComplete(event.role);
    case 'question.answered':
      return event.choice === 'skip' ? iteration().standIns() : [];
    case 'gate.decided':
      return [iteration().gate(event)];
    default:
      return [];
  }
}

function sessionStart(state: unstable.RunState): Entry {
  const { task, repository, seats } = state.plan;
  const { rubric } = settingsSchema.parse(state.plan.settings);
  const modelsOf = (stage: string): string[] =>
    seats.filter((seat) => seat.stage === stage).map(({ agent, model }) => model ?? agent);
  const task_id = taskId(state);
  const startedAt = state.startedAt.replace(/\.\d+Z$/, 'Z');
  const payload = {
    task_id,
    judge_types: seats.filter(({ stage }) => stage === 'jury').map(({ kind }) => kind),
    gate_policy: rubric.gate_policy,
    score_threshold: rubric.score_threshold,
    max_iterations: state.caps.maxIterations,
    actor_model_id: modelsOf('actor')[0],
    judge_model_ids: modelsOf('jury'),
    meta_model_id: modelsOf('meta')[0],
  };
  const files = {
    'manifest.json': {
      project_key: projectKey(repository),
      remote_url: repository.remoteUrl,
      repo_root: repository.mainCheckout,
      last_task_at: startedAt,
      source: 'local',
    },
    [`${task_id}/manifest.json`]: {
      task_id,
      task_summary: task.split('\n', 1)[0]?.slice(0, 200),
      rubric_id: rubric.id,
      rubric,
      started_at: startedAt,
    },
    [`${task_id}/session-start.json`]: payload,
  };
  return { type: 'session.start', payload, files };
}

function sessionComplete(state: unstable.RunState, outcome: Outcome): Entry {
  const payload = {
    task_id: taskId(state),
    outcome: OUTCOMES[outcome],
    ...(outcome === 'overridden' && { overridden: true }),
    final_score:
      unstable.liveIterations(state).findLast(({ gate }) => gate)?.gate?.decision.score ?? undefined,
    iterations_used: state.iterations.length,
    total_duration_ms: state.updatedAt - Date.parse(state.startedAt),
  };
  return {
    type: 'session.complete',
    payload,
    files: { [`${payload.task_id}/session-complete.json`]: payload },
  };
}
