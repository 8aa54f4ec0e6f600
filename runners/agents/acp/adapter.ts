import { join } from 'node:path';
import type { Adapter, AgentFiles } from '../adapter.ts';
import { fillCommand } from '../command.ts';
import { homeOf } from '../settings-files.ts';
import { ACP_CLIENT } from './client-path.ts';
import type { KnownAgent } from './known.ts';
import { type ClientJob, LOST_SESSION } from './messages.ts';
import { AcpStream } from './stream.ts';

type ProgramFacts = Pick<Adapter, 'vendor' | 'files' | 'variables'>;

const NO_FILES: AgentFiles = {
  steering: [],
  skills: { project: [], user: [] },
  state: () => [],
  settings: () => [],
  transcripts: () => [],
};
const WORK = 'edits, shell; not sandboxed';

/**
 * For any program that speaks the Agent Client Protocol. That needs pipes, so a small client runs in the
 * turn's terminal, starts the agent, and prints what it says as JSON Lines. To the rest it is one more stream.
 * `same` is what is known of the command's program.
 */
export function acpAdapter(name: string, command: string[], same?: ProgramFacts): Adapter {
  const [program = ''] = command;
  return {
    name,
    vendor: same?.vendor ?? null,
    family: null,
    program,
    verified: false,
    install: 'see its own documentation',
    login: `sign in with \`${program}\` itself`,
    files: same?.files ?? NO_FILES,
    variables: same?.variables ?? (() => []),
    reports: 'maybe',
    models: [],
    powers: {
      read: 'reads, and what it does without asking',
      probe: WORK,
      write: WORK,
      full: 'full access: any file, shell, network',
    },
    sandboxedPowers: {
      probe: 'edits, shell; most files',
      write: 'edits, shell; most files',
      full: 'full access: shell, network, most files',
    },
    cumulative: ['costUsd'],
    unknownConversation: new RegExp(`^${LOST_SESSION}`),
    gateDialect: (refusal) => ({ refusal }),
    isGatedOnlyWhenItAsks: true,
    cancelSignal: 'SIGINT',
    invoke({ model, grant, resume, prompt, briefFile, briefFolder, gate, write }) {
      const job: ClientJob = {
        command: fillCommand(command, { model: model ?? '', prompt_file: briefFile, result_file: '' }),
        model: command.some((argument) => argument.includes('{model}')) ? null : model,
        grant,
        resume,
        briefFolder,
        gate,
      };
      return {
        program: process.execPath,
        args: [ACP_CLIENT, write('acp.json', JSON.stringify(job))],
        stdin: prompt,
      };
    },
    createDecoder: () => new AcpStream(),
  };
}

export function knownAcpAdapter({ name, command, vendor, steering, state, variables }: KnownAgent): Adapter {
  return acpAdapter(name, command, {
    vendor,
    files: { ...NO_FILES, steering, state: (env) => state.map((folder) => join(homeOf(env), folder)) },
    variables: () => variables,
  });
}
