import { appendFileSync, existsSync, mkdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { adapterFor, builtInAgents } from '../../../runners/agents/index.ts';
import type { SandboxRule, TurnRequest } from '../../../runners/contract.ts';
import type { TurnJob } from '../../engine/ports.ts';
import type { RunRecords } from '../../runs/records.ts';

/**
 * Agents keep every conversation in their homes, where a reviewer could read the author's and the other reviewers'.
 * So it gets a stand-in of its own for each such place. Settings and logins stay as they are.
 */
export function ownTranscripts(
  records: RunRecords,
  { seat, conversation }: Pick<TurnJob, 'seat' | 'conversation'>,
  { agent, env }: Pick<TurnRequest, 'agent' | 'env'>,
): SandboxRule[] {
  const own = builtInAgents.find((adapter) => adapter === adapterFor(agent));
  if (!own || seat.part !== 'reviewer' || seat.inCheckout) return [];
  const folder = seat.remembers ? records.conversation(conversation.id) : records.transcripts(seat.role);
  // It began in the agent's home, without a sandbox.
  if (conversation.handle !== null && !existsSync(folder)) return [];

  return builtInAgents.flatMap(({ name, files }) => {
    if (files === own.files && files.hasLoginAmongTranscripts) return [];
    return files.transcripts(env).flatMap((path): SandboxRule[] => {
      try {
        // Only what exists can be mounted.
        if (files === own.files && !existsSync(path)) create(path, extname(path) === '');
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats) return [];
        const standIn = join(folder, name, basename(path));
        create(standIn, stats.isDirectory());
        return [{ path, access: 'write', standIn }];
      } catch {
        // The agent could not read or write there either.
        return [];
      }
    });
  });
}

function create(path: string, isFolder: boolean): void {
  mkdirSync(isFolder ? path : dirname(path), { recursive: true, mode: 0o700 });
  if (!isFolder) appendFileSync(path, '', { mode: 0o600 });
}
