import { UsageError } from '../base/errors.ts';

/** For commands that decide what passes or who judges. It stops an agent's accident, not a hostile process. */
export function requireOperator(): void {
  if (!process.env.ENBANC_ROLE) return;
  throw new UsageError(
    `This command is the operator’s, and you are the role ${process.env.ENBANC_ROLE}. ` +
      'To ask the operator something, reply with a first line that starts with BLOCKED:',
  );
}
