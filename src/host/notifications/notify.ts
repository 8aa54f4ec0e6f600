import { execa } from 'execa';
import { plainLine } from '../../../runners/output/plain-text.ts';
import { configPlaceOf, readPreferences } from '../../config/preferences.ts';
import { errorMessage } from '../../engine/usage-error.ts';
import type { LiveRun } from '../screen.ts';
import { onOccasions } from './occasions.ts';

const PATIENCE_MS = 10_000;
const LONGEST_TEXT = 300;

interface Channels {
  desktop: boolean;
  webhook: string | undefined;
}

/** Tells the desktop and the webhook about a run. The returned function stops, once all that is on its way has gone. */
export function notifyAbout(run: LiveRun, warn: (text: string) => void): () => Promise<void> {
  const { desktop, webhook } = channelsOf(run, warn);
  const title = `Enbanc ${run.state.id}`;
  const sending = new Set<Promise<unknown>>();
  const track = (delivery: Promise<unknown>): void => {
    sending.add(delivery);
    delivery.finally(() => sending.delete(delivery));
  };
  const stop = onOccasions(run, (text) => {
    const body = plainLine(text, LONGEST_TEXT);
    if (desktop) track(showOnDesktop(title, body));
    if (!webhook) return;
    const complain = (error: unknown): void => warn(`The webhook was not notified: ${errorMessage(error)}`);
    track(post(webhook, `${title}: ${body}`).catch(complain));
  });
  return async () => {
    stop();
    await Promise.all(sending);
  };
}

function channelsOf({ state }: LiveRun, warn: (text: string) => void): Channels {
  // Whoever tries the demo is looking at it.
  if (state.plan.scripted) return { desktop: false, webhook: undefined };
  const channels = { desktop: true, webhook: process.env.NOTIFY_WEBHOOK_URL || undefined };
  try {
    return Object.assign(channels, ...readPreferences(configPlaceOf(state.plan)).map(({ notify }) => notify));
  } catch (error) {
    warn(`The config’s [notify] is not in use: ${errorMessage(error)}`);
    return channels;
  }
}

/** A machine with no desktop has no such program, which is no fault. */
function showOnDesktop(title: string, body: string): Promise<unknown> {
  const options = { reject: false, timeout: PATIENCE_MS, stdio: 'ignore' } as const;
  if (process.platform !== 'darwin') {
    return execa(
      'notify-send',
      ['--', title, body.replaceAll('&', '&amp;').replaceAll('<', '&lt;')],
      options,
    );
  }
  const script = [
    'on run words',
    'display notification (item 2 of words) with title (item 1 of words)',
    'end run',
  ];
  return execa('osascript', [...script.flatMap((line) => ['-e', line]), title, body], options);
}

/** No error names the address, which is often a secret. */
async function post(url: string, text: string): Promise<void> {
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ text }),
    redirect: 'error',
    signal: AbortSignal.timeout(PATIENCE_MS),
  }).catch(() => null);
  if (!response) throw new Error('it could not be reached. Check its address.');
  if (!response.ok) throw new Error(`it answered ${response.status}. Check its address.`);
}
