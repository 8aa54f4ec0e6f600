import type { Adapter } from '../adapter.ts';
import { option } from '../arguments.ts';
import { KimiStream } from './stream.ts';

/** Headless, it approves every tool, and it has no flag to narrow that. */
const UNCONFINED = 'cannot be confined: any file, shell, network';

/** Written from Kimi Code's documentation. The program itself has not been run. */
export const kimi: Adapter = {
  name: 'kimi',
  vendor: 'Moonshot AI',
  family: 'Kimi',
  program: 'kimi',
  verified: false,
  install: 'npm install -g @moonshot-ai/kimi-code',
  login: 'run `kimi` and type /login',
  models: [],
  powers: {
    read: UNCONFINED,
    probe: UNCONFINED,
    write: UNCONFINED,
    full: 'full access: any file, shell, network',
  },
  cumulative: [],
  unknownConversation: /session\b.*not found/i,
  mostRetries: 5,
  promptIsArgument: true,
  invoke: ({ model, resume, prompt }) => ({
    args: [
      ...['--output-format', 'stream-json'],
      ...option('--model', model),
      ...option('--session', resume),
      `--prompt=${prompt}`,
    ],
    stdin: '',
  }),
  createDecoder: () => new KimiStream(),
};
