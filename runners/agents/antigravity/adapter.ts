import type { Adapter, Grant } from '../adapter.ts';
import { option } from '../arguments.ts';
import { antigravityFiles } from './files.ts';
import { AntigravityStream } from './stream.ts';

/** Headless, it refuses whatever it would have asked about. */
const PERMISSIONS: Record<Grant, string[]> = {
  read: [],
  probe: ['--mode', 'accept-edits'],
  write: ['--mode', 'accept-edits'],
  full: ['--dangerously-skip-permissions'],
};

/** Written from Antigravity's changelog and from others' accounts of it. The program itself has not been run. */
export const antigravity: Adapter = {
  name: 'antigravity',
  vendor: 'Google',
  family: 'Gemini',
  program: 'agy',
  verified: false,
  install: 'see https://antigravity.google/docs/cli/install',
  login: 'run `agy` and sign in',
  files: antigravityFiles,
  variables: () => ['GEMINI_*', 'GOOGLE_*'],
  reports: 'tokens',
  models: [],
  powers: {
    read: 'what its own settings allow; not confined',
    probe: 'edits; shell as its own settings allow',
    write: 'edits; shell as its own settings allow',
    full: 'full access: any file, shell, network',
  },
  sandboxedPowers: {
    read: 'as its own settings allow; folder read-only',
    full: 'full access: shell, network, most files',
  },
  cumulative: [],
  unknownConversation: /conversation\b.*not found/i,
  invoke: ({ model, grant, resume, prompt, briefFolder }) => ({
    args: [
      ...['--input-format', 'stream-json', '--output-format', 'stream-json'],
      // Its own time limit would end a long turn before `limits.turn` does.
      ...['--print-timeout', '1000h'],
      ...option('--model', model),
      ...option('--conversation', resume),
      ...option('--add-dir', briefFolder),
      ...PERMISSIONS[grant],
    ],
    stdin: `${JSON.stringify({ event: 'user', message: { content: prompt } })}\n`,
  }),
  createDecoder: () => new AntigravityStream(),
};
