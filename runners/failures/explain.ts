import type { Adapter } from '../agents/adapter.ts';
import type { Environment } from '../contract.ts';
import { plainLine } from '../output/plain-text.ts';
import { type Cause, type Conclusion, failure } from '../reading/reader.ts';
import type { Diagnosis, Trouble } from './diagnose.ts';

/** Words a provider's trouble for the operator, with its fix. `env` is the agent's. */
export function explain(
  { name, login, keyVariable }: Pick<Adapter, 'name' | 'login' | 'keyVariable'>,
  { trouble, message, retryAfterMs }: Diagnosis,
  env: Environment = {},
): Conclusion {
  const words = plainLine(message, 300).replace(/\.$/, '');
  const aside = words && ` (${words})`;
  const messages: Record<Trouble, string> = {
    login:
      keyVariable && env[keyVariable]
        ? `${name} was refused${aside}; correct ${keyVariable}, or unset it and ${login.split(', or ')[0]}.`
        : `${name} is not logged in${aside}; ${login}.`,
    quota: `${name} is out of quota${aside}; add credit or wait for more, or give the role to another agent.`,
    'rate-limit': `${name} is rate-limited${aside}.`,
    overload: `${name}’s provider is overloaded${aside}.`,
    'context-overflow': `${name} ran out of context${aside}.`,
    refused: `${name}’s request was refused${aside}; give the role another model or agent.`,
    crash: `${name} failed: ${words}.`,
  };
  // An overload passes as a rate limit does, so it gets the same waits and fallback.
  const kind = trouble === 'overload' ? 'rate-limit' : trouble;
  const cause = { kind, message: messages[trouble] };
  return { cause: kind === 'rate-limit' && retryAfterMs !== undefined ? { ...cause, retryAfterMs } : cause };
}

export function lostConversation(agent: string): { cause: Cause } {
  return failure('lost-conversation', `${agent} cannot find the conversation that it was to resume.`);
}
