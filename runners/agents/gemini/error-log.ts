import * as z from 'zod';
import { type Diagnosis, diagnose } from '../../failures/diagnose.ts';
import type { AgentEvent } from '../../stream/events.ts';
import { parseJson } from '../../stream/json.ts';

const apiErrorSchema = z.object({ error: z.object({ code: z.number(), message: z.string() }) });

const RETRY = /^Attempt \d+ failed(?: with status (\d+))?[.:]? (?:Retrying with backoff\.\.\. )?(.*)/;
const SIGNED_OUT = /you must specify the GEMINI_API_KEY|^Please set an Auth method|^Error authenticating/;
/** Stack traces, dumps of errors that the stream tells of too, and start-up chatter. */
const NOISE = /^(\s|\}|Error when talking to Gemini API|\[STARTUP\]|Ripgrep is not available)/;

/** Reads Gemini CLI's stderr, which alone has its retries and the status of a failed request. */
export class ErrorLog {
  #lastStatus: number | null = null;
  #isQuotaSpent = false;

  /** Classifies the failure that ended the turn. */
  diagnose(message: string): Diagnosis {
    const diagnosis = diagnose(message, this.#lastStatus);
    const { trouble, retryAfterMs = 0 } = diagnosis;
    // Google's error for a daily quota also names a wait of seconds, which mends nothing.
    const isDaily = this.#isQuotaSpent && trouble === 'rate-limit' && retryAfterMs <= 60_000;
    return isDaily ? { trouble: 'quota', message } : diagnosis;
  }

  read(line: string): AgentEvent[] {
    const retry = line.match(RETRY);
    if (retry) return [retryEvent(retry[2] ?? '', Number(retry[1]) || null)];
    if (SIGNED_OUT.test(line)) return [{ type: 'failed', trouble: 'login', message: line }];
    if (line.startsWith('Error when talking')) {
      this.#lastStatus = null;
      this.#isQuotaSpent = line.includes('TerminalQuotaError');
    }
    const status = line.match(/^ {2}status: (\d{3})/)?.[1];
    if (status) this.#lastStatus = Number(status);
    return NOISE.test(line) ? [] : [{ type: 'log', text: line }];
  }
}

function retryEvent(words: string, status: number | null): AgentEvent {
  const error = apiErrorSchema.safeParse(parseJson(words.slice(words.indexOf('{')))).data?.error;
  const diagnosis = diagnose(error?.message ?? words, error?.code ?? status);
  if (diagnosis.trouble !== 'quota') return { type: 'retry', ...diagnosis };
  // Google words its limit per minute as a quota too. One that is really spent, Gemini CLI does not retry.
  return { type: 'retry', ...diagnosis, trouble: 'rate-limit' };
}
