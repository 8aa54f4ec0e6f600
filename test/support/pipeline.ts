import { apply, fold } from '../../src/engine/state/fold/index.ts';
import { pipelineOf } from '../../src/engine/state/queries.ts';

/**
 * Where the pipeline that screens showed differs from what happened. An iteration may leave a stage out, and may come
 * back to one that has begun. It may not begin a stage that is not shown, or that the pipeline has gone past.
 */
export function pipelineFaults([first, ...events]) {
  const state = fold([first]);
  const faults = [];
  let begun = [];
  let passedOver = [];
  for (const event of events) {
    apply(state, event);
    if (event.type === 'iteration.started') [begun, passedOver] = [[], []];
    const stages = pipelineOf(state);
    const fault = (text) => faults.push(`iteration ${state.iteration}: ${text}, in ${stages.join(' ')}`);
    if (event.candidate?.isDesign && stages.includes('checks')) fault('a design has no checks');

    const stage = state.iteration > 0 && stageOf(state, event);
    if (!stage) continue;
    if (!stages.includes(stage)) fault(`${stage} is missing`);
    else if (passedOver.includes(stage)) fault(`${stage} begins after a later stage`);
    else passedOver.push(...stages.slice(0, stages.indexOf(stage)).filter((each) => !begun.includes(each)));
    begun.push(stage);
  }
  return [...new Set(faults)];
}

function stageOf({ seats }, { type, role }) {
  if (type === 'turn.started') return seats.find((seat) => seat.role === role).stage;
  return { 'checks.started': 'checks', 'gate.reached': 'gate' }[type];
}
