import { execa } from 'execa';
import { plainLine } from '../../../runners/output/plain-text.ts';
import { errorMessage } from '../../base/errors.ts';
import type { RunLog } from '../../engine/journal/run-log.ts';
import { warnIfPossible } from '../open-log.ts';
import type { LiveRun } from '../screen.ts';
import { channelsOf } from './channels.ts';
import { onOccasions } from './occasions.ts';
import { postToWebhook } from './webhook.ts';

const PATIENCE_MS = 10_000;
const LONGEST_TEXT = 300;

/** Tells the desktop and the webhook about a run. The returned function stops, once all that is on its way has gone. */
export function notifyAbout(run: LiveRun, log: RunLog): () => Promise<void> {
  const { desktop, webhook } = channelsOf(log);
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
    const complain = (error: unknown): void =>
      warnIfPossible(log, `The webhook was not notified: ${errorMessage(error)}`);
    track(postToWebhook(webhook, `${title}: ${body}`).catch(complain));
  });
  return async () => {
    stop();
    await Promise.all(sending);
  };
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
    'on run argv',
    'display notification (item 2 of argv) with title (item 1 of argv)',
    'end run',
  ];
  return execa('osascript', [...script.flatMap((line) => ['-e', line]), title, body], options);
}
