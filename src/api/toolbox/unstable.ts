export { Queue } from '../../base/queue.ts';
export type { CommandResult } from '../../engine/controls/command.ts';
export { startOver } from '../../engine/controls/start-over.ts';
export type { Event, EventBody } from '../../engine/journal/events.ts';
export { type Plan, workFolder } from '../../engine/plan.ts';
export type { TurnJob } from '../../engine/ports.ts';
export type { OpenQuestion } from '../../engine/questions.ts';
export { EXTERNAL_AGENT, type Service, type ServiceHost } from '../../engine/service.ts';
export { apply, fold } from '../../engine/state/fold/index.ts';
export {
  currentIteration,
  hasIterationsLeft,
  iterationRecord,
  liveIterations,
  needsPerson,
  runningTurns,
  seatOf,
  seatsIn,
} from '../../engine/state/queries.ts';
export type { IterationRecord, RunState, Turn } from '../../engine/state/state.ts';
