import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { fillTrimmed } from '../src/base/template.ts';
import { type Adapter, grantFor } from './agents/adapter.ts';
import { fitsInArgument } from './agents/arguments.ts';
import { fillCommand } from './agents/command.ts';
import { adapterFor, builtInAgents, findProgram } from './agents/index.ts';
import type { TurnRequest } from './contract.ts';
import { installGateClient } from './gate/client.ts';
import briefInFile from './prompts/brief-in-file.md';
import type { PtyOptions } from './pty/spawn.ts';
import { inSandbox } from './sandbox/bubblewrap.ts';
import { writeSkillCopies } from './skills/frozen-copies.ts';
import { readHandle } from './stream/handle.ts';
import type { TurnFiles } from './turn-files.ts';

export type Launch = Pick<PtyOptions, 'program' | 'args' | 'stdin' | 'cwd' | 'env'>;

/** No model takes in more at once, and some agents would cut it short without a word. */
const LONGEST_PROMPT_BYTES = 3 * 1024 * 1024;

/** How to start a turn's agent. Throws, with the cause and the fix, when it cannot be started. */
export function planLaunch(request: TurnRequest, files: TurnFiles): Launch {
  const { cwd } = request;
  const adapter = adapterFor(request.agent);
  const launch = adapter ? launchBuiltIn(adapter, request, files) : launchCommand(request, files);
  if (!existsSync(cwd)) throw new Error(`its folder ${cwd} does not exist`);

  const name = adapter?.program ?? launch.program;
  const found = findProgram(name, request.env, cwd);
  if (!found) {
    const cause = name.includes('/') ? `is not an executable file (from ${cwd})` : 'is not on the PATH';
    const fix = adapter ? `install it (${adapter.install})` : 'install it, or correct the command';
    throw new Error(`\`${name}\` ${cause}; ${fix}`);
  }

  const env = {
    ...request.env,
    ...launch.env,
    ENBANC_PROMPT_FILE: files.brief,
    ENBANC_RESULT_FILE: files.result,
    ENBANC_SCHEMA_FILE: files.schema ?? undefined,
    ENBANC_USAGE_FILE: files.usage,
    ENBANC_COMPACTION_FILE: files.compactions,
    ENBANC_CONVERSATION: request.conversation.id,
    // Tells `enbanc command exec` that the hook has already judged its command.
    ENBANC_HOOKED: request.gate && adapter?.gateDialect && !adapter.isGatedOnlyWhenItAsks ? '1' : undefined,
  };
  const line = { program: launch.program === name ? found : launch.program, args: launch.args };
  return { ...launch, ...(request.sandbox ? inSandbox(request.sandbox, cwd, line) : line), env };
}

function launchCommand({ agent, model, cwd }: TurnRequest, files: TurnFiles): Launch {
  const values = { prompt_file: files.brief, result_file: files.result, model: model ?? '' };
  const [program, ...args] = fillCommand(agent.command ?? [], values);
  if (program) return { program, args, stdin: null, cwd, env: {} };
  const known = builtInAgents.map(({ name }) => name).join(', ');
  throw new Error(`it has no command and is not built in (${known}); give it one under [agents]`);
}

function launchBuiltIn(adapter: Adapter, request: TurnRequest, files: TurnFiles): Launch {
  const { brief, cwd } = request;
  const mode = (request.interactive && adapter.tui) || adapter;
  const fits = adapter.promptIsArgument
    ? fitsInArgument(brief)
    : Buffer.byteLength(brief) <= LONGEST_PROMPT_BYTES;
  const hasAttachments = request.isJudge && Object.keys(request.attachments ?? {}).length > 0;
  const {
    program = adapter.program,
    args,
    stdin,
    env,
  } = mode.invoke({
    model: request.model,
    grant: grantFor(request.access, request.fullAccess),
    resume: readHandle(request.conversation.handle, adapter.name)?.id ?? null,
    prompt: fits ? brief : fillTrimmed(briefInFile, { path: files.brief }),
    briefFile: files.brief,
    // A TUI would ask whether to trust the folder, and has a person beside it to allow a read.
    briefFolder: fits && (mode !== adapter || !hasAttachments) ? null : dirname(files.brief),
    cwd,
    env: request.env,
    isJudge: request.isJudge ?? false,
    isSandboxed: request.sandbox !== undefined,
    hasOwnTranscripts: request.sandbox?.hasOwnTranscripts,
    loginSettings: request.projectLogin?.settings ?? {},
    gate: request.gate && adapter.gateDialect ? installGateClient(request.gate.socket, files.write) : null,
    skills: writeSkillCopies(request),
    folder: dirname(files.brief),
    write: files.write,
  });
  const fileWith = (text: string): string => (text === brief ? files.brief : files.write('stdin', text));
  return {
    program,
    args,
    stdin: stdin === null ? null : fileWith(stdin),
    cwd,
    env: env ?? {},
  };
}
