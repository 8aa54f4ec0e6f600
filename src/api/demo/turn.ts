import { readFileSync, writeFileSync } from 'node:fs';
import * as z from 'zod';

const environmentSchema = z.object({
  ENBANC_PROMPT_FILE: z.string(),
  ENBANC_RESULT_FILE: z.string(),
  ENBANC_ROLE: z.string(),
  ENBANC_JOB: z.string(),
});

export interface Turn {
  role: string;
  job: string;
  brief: string;
}

/** Plays one turn as any program would: the brief comes from one file, and the result goes to another. */
export async function playTurn(play: (turn: Turn) => Promise<string | object>): Promise<void> {
  const environment = environmentSchema.parse(process.env);
  const result = await play({
    role: environment.ENBANC_ROLE,
    job: environment.ENBANC_JOB,
    brief: readFileSync(environment.ENBANC_PROMPT_FILE, 'utf8'),
  });
  const text = typeof result === 'string' ? result : JSON.stringify(result, null, 2);
  writeFileSync(environment.ENBANC_RESULT_FILE, `${text}\n`);
}

/** The text under a second-level heading of the brief, if it has that heading. */
export function section(brief: string, heading: string): string | undefined {
  const found = brief.split(/^(?=#{1,2} )/m).find((part) => part.startsWith(`## ${heading}\n`));
  return found?.slice(found.indexOf('\n')).trim();
}

export function operatorNote(brief: string): string | undefined {
  return section(brief, 'From the operator');
}
