import { defineProtocol, unanimous } from 'enbanc';

const ROLES = { coder: { can: 'write' }, critic: { can: 'run', judges: true } };

/** A protocol with a coder and a critic. */
export function protocol(play, more = {}) {
  return defineProtocol({ api: 1, name: 'mine', summary: 'under test', roles: ROLES, play, ...more });
}

/** A candidate, its review and its gate. */
export async function judge(scope) {
  const candidate = await scope.candidate();
  return scope.gate(candidate, unanimous(await scope.review('critic', candidate, 'Judge it.')));
}

export const PASS = { passed: true, explanation: 'I say so' };

export function faultOf(run) {
  const question = run.status().questions.find(({ kind }) => kind === 'fault');
  return question ? `${question.text}\n${question.detail}` : null;
}
