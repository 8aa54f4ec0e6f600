import { existsSync } from 'node:fs';
import { grantFor } from './agents/adapter.ts';
import { fillCommand } from './agents/command.ts';
import { adapterFor, builtInAgents, findProgram } from './agents/index.ts';
import type { TurnRequest } from './contract.ts';
import type { PtyOptions } from './pty/spawn.ts';
import { readHandle } from './stream/handle.ts';
import type { TurnFiles } from './turn-files.ts';

export type Launch = Pick<PtyOptions, 'program' | 'args' | 'stdin' | 'cwd' | 'env'>;

/** How to start a turn's agent. Throws, with the cause and the fix, when it cannot be started. */
export function planLaunch(request: TurnRequest, files: TurnFiles): Launch {
  const { cwd } = request;
  const adapter = adapterFor(request.agent);
  const [name, ...args] = commandLine(request, files);
  if (!name) {
    const known = builtInAgents.map((agent) => agent.name).join(', ');
    throw new Error(`it has no command and is not built in (${known}); give it one under [agents]`);
  }
  if (!existsSync(cwd)) throw new Error(`its folder ${cwd} does not exist`);

  const program = findProgram(name, request.env, cwd);
  if (!program) {
    const cause = name.includes('/') ? `is not an executable file (from ${cwd})` : 'is not on the PATH';
    const fix = adapter ? `install it (${adapter.install})` : 'install it, or correct the command';
    throw new Error(`\`${name}\` ${cause}; ${fix}`);
  }

  const env = {
    ...request.env,
    ENBANC_PROMPT_FILE: files.brief,
    ENBANC_RESULT_FILE: files.result,
    ENBANC_SCHEMA_FILE: files.schema ?? undefined,
    ENBANC_CONVERSATION: request.conversation.id,
  };
  // As an argument, a long brief would be too long for the system.
  return { program, args, stdin: adapter ? files.brief : null, cwd, env };
}

function commandLine(request: TurnRequest, files: TurnFiles): string[] {
  const { agent, model, access, fullAccess, conversation } = request;
  const adapter = adapterFor(agent);
  if (!adapter) {
    const values = { prompt_file: files.brief, result_file: files.result, model: model ?? '' };
    return fillCommand(agent.command ?? [], values);
  }
  const resume = readHandle(conversation.handle, adapter.name)?.id ?? null;
  return [adapter.program, ...adapter.args({ model, grant: grantFor(access, fullAccess), resume })];
}
