import { createHash } from 'node:crypto';
import { errorMessage } from '../../base/errors.ts';
import { userConfigFolder } from '../../config/files.ts';
import { configPlaceOf, readPreferences } from '../../config/preferences.ts';
import type { RunLog } from '../../engine/journal/run-log.ts';
import { isWithin } from '../../workspace/paths.ts';
import { warnIfPossible } from '../open-log.ts';

export interface Channels {
  desktop: boolean;
  webhook: string | undefined;
}

const MEMO = 'notify/webhook';

export function channelsOf(log: RunLog): Channels {
  const { plan } = log.state;
  // Whoever tries the demo is looking at it.
  const channels: Channels = { desktop: !plan.scripted, webhook: undefined };
  if (plan.scripted) return channels;
  try {
    for (const { path, notify: { desktop, webhook } = {} } of readPreferences(configPlaceOf(plan))) {
      channels.desktop = desktop ?? channels.desktop;
      if (webhook && (isWithin(path, userConfigFolder()) || wasThereAtStart(log, webhook, path)))
        channels.webhook = webhook;
    }
  } catch (error) {
    warnIfPossible(log, `The config’s [notify] is not in use: ${errorMessage(error)}`);
  }
  return { ...channels, webhook: process.env.NOTIFY_WEBHOOK_URL || channels.webhook };
}

/** An agent can write the project's config. The journal keeps a digest, since the address is often a secret. */
function wasThereAtStart(log: RunLog, webhook: string, path: string): boolean {
  const { id, turns, memos } = log.state;
  const digest = createHash('sha256').update(`${id} ${webhook}`).digest('hex');
  if (turns.length === 0 && memos.get(MEMO) !== digest)
    log.record({ type: 'memo.kept', name: MEMO, value: digest });
  if (memos.get(MEMO) === digest) return true;
  warnIfPossible(
    log,
    `The webhook in ${path} was set after the run began, and is not used. Put it in your own config.`,
  );
  return false;
}
