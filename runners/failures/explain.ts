import { plainLine } from '../output/plain-text.ts';
import { type Cause, type Conclusion, failure } from '../reading/reader.ts';
import type { Diagnosis, Trouble } from './diagnose.ts';

/** Words a provider's trouble for the operator, with its fix. */
export function explain(agent: { name: string; login: string }, diagnosis: Diagnosis): Conclusion {
  const { name, login } = agent;
  const { trouble, retryAfterMs } = diagnosis;
  const words = plainLine(diagnosis.message, 300).replace(/\.$/, '');
  const aside = words && ` (${words})`;
  const messages: Record<Trouble, string> = {
    login: `${name} is not logged in; ${login}.`,
    quota: `${name} is out of quota${aside}; add credit or wait for more, or give the role to another agent.`,
    'rate-limit': `${name} is rate-limited${aside}.`,
    crash: `${name} failed: ${words}.`,
  };
  const cause = { kind: trouble, message: messages[trouble] };
  return {
    cause: trouble === 'rate-limit' && retryAfterMs !== undefined ? { ...cause, retryAfterMs } : cause,
  };
}

export function lostConversation(agent: string): { cause: Cause } {
  return failure('lost-conversation', `${agent} cannot find the conversation that it was to resume.`);
}
