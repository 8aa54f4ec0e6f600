import { setTimeout as sleep } from 'node:timers/promises';
import { styleText } from 'node:util';
import { operatorNote, type Turn } from './turn.ts';

const BEAT_MS = 220;
const USUAL_WIDTH = 40;

/** Each kind of line has a mark as well as a colour. */
const LOOKS = {
  speech: { mark: '', colour: 'reset' },
  aside: { mark: '', colour: 'dim' },
  action: { mark: '● ', colour: 'cyan' },
  command: { mark: '$ ', colour: 'bold' },
  note: { mark: '» ', colour: 'yellow' },
  good: { mark: '✓ ', colour: 'green' },
  bad: { mark: '✗ ', colour: 'red' },
  added: { mark: '+ ', colour: 'green' },
  removed: { mark: '- ', colour: 'red' },
} as const;

/** Prints a line, wrapped to the pane. When somebody is watching, it then leaves time to read it. */
export async function show(look: keyof typeof LOOKS, text: string): Promise<void> {
  const { mark, colour } = LOOKS[look];
  const rows = wrap(text, (process.stdout.columns || USUAL_WIDTH) - mark.length);
  console.log(styleText(colour, mark + rows.join(`\n${' '.repeat(mark.length)}`)));
  if (process.env.ENBANC_DEMO_PACE === 'live') await sleep(BEAT_MS);
}

export async function introduce({ role, brief }: Turn): Promise<void> {
  await show('aside', `${role}: scripted, not a model`);
  const note = operatorNote(brief);
  if (note) await show('note', `From the operator: ${note}`);
}

/** Breaks at spaces, and inside a word only when the word is longer than a row. */
function wrap(text: string, width: number): string[] {
  const rest = `{0,${Math.max(width - 1, 0)}}`;
  const row = new RegExp(`\\S.${rest}(?=\\s|$)|\\S\\S${rest}`, 'gu');
  return text.match(row)?.map((found) => found.trimEnd()) ?? [];
}
