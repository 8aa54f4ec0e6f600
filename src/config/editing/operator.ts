import { UsageError } from '../../engine/usage-error.ts';

/** The config decides who judges the work, so it is not for an agent to change. */
export function requireOperator(): void {
  if (!process.env.ENBANC_ROLE) return;
  throw new UsageError(
    `This command is the operator’s, and you are the role ${process.env.ENBANC_ROLE}. ` +
      'To ask the operator something, reply with a first line that starts with BLOCKED:',
  );
}
