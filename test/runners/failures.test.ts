import { expect, test } from 'vitest';
import { diagnose } from '../../runners/failures/diagnose.ts';
import { waitNamedIn } from '../../runners/failures/reset-time.ts';
import { beginScript, play } from './rig.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

test.each([
  ['Please try again in 1.5s.', 1500],
  ['Please retry in 250ms', 250],
  ['try again in 2 days 3 hours 5 minutes.', 51 * HOUR + 5 * MINUTE],
  ['Your quota will reset after 1h2m3s.', HOUR + 2 * MINUTE + 3000],
  ['or try again at 3:01 PM.', 2 * HOUR + 2 * MINUTE],
  ['or try again at Dec 27th, 2026 12:30 AM.', 35 * HOUR + 31 * MINUTE],
  ["You've hit your limit · resets 9am", 20 * HOUR + MINUTE],
  ["You've hit your limit · resets 9am (Nowhere/Known)", 20 * HOUR + MINUTE],
  ["You've hit your weekly limit · resets Jan 1, 1pm", 7 * 24 * HOUR + MINUTE],
  ['try again at 12:58 PM', 0],
  ['Please try again later.', undefined],
])('at 13:00 on 25 December, "%s" is a wait of %s ms', (message, waitMs) => {
  expect(waitNamedIn(message, new Date(2026, 11, 25, 13))).toBe(waitMs);
});

test.each([
  ['resets 9am (Europe/Paris)', '2026-12-25T13:00Z', '2026-12-26T08:01Z'],
  ['resets 3pm (America/Los_Angeles)', '2026-12-25T13:00Z', '2026-12-25T23:01Z'],
  ['resets 1:30am (Asia/Kolkata)', '2026-12-25T19:00Z', '2026-12-25T20:01Z'],
  ['resets Jan 1, 1pm (UTC)', '2026-12-25T13:00Z', '2027-01-01T13:01Z'],
  ['resets 9am (Europe/Paris)', '2027-03-27T13:00Z', '2027-03-28T07:01Z'],
])('"%s", read at %s, is at %s', (message, now, reset) => {
  expect(waitNamedIn(message, new Date(now))).toBe(Date.parse(reset) - Date.parse(now));
});

test.each([
  ['You’ve hit your usage limit.', null, 'quota'],
  ['You’ve hit your usage limit. Try again in 4 hours.', null, 'rate-limit'],
  ['API key not valid. Please pass a valid API key.', 400, 'login'],
  ['Pay up', 402, 'quota'],
  ['The quota service is down', 500, 'crash'],
  ['Server is temporarily limiting requests (not your usage limit)', 429, 'rate-limit'],
  ['Overloaded', 529, 'overload'],
  ['Selected model is at capacity. Please try a different model.', null, 'overload'],
  ['Prompt is too long', 400, 'context-overflow'],
  ["Codex ran out of room in the model's context window.", null, 'context-overflow'],
  ['The input token count (2000000) exceeds the maximum number of tokens allowed', 400, 'context-overflow'],
  ['This request appears to violate our Usage Policy', 400, 'refused'],
  ["The 'gpt-9' model is not supported when using Codex with a ChatGPT account.", null, 'refused'],
  ['To use Codex with your ChatGPT plan, upgrade to Plus.', null, 'refused'],
  ['Upgrade to Pro. You’ve hit your usage limit. Try again in 4 hours.', null, 'rate-limit'],
  ['Disk quota exceeded', null, 'crash'],
])('"%s" with status %s is %s', (message, status, trouble) => {
  expect(diagnose(message, status).trouble).toBe(trouble);
});

const reporting = (line, then) =>
  beginScript(`echo '${line}' >"$ENBANC_RESULT_FILE"; ${then}`, { isValid: () => false });

test.each([
  ['RATE-LIMITED: 90', 'exit 0', { kind: 'rate-limit', retryAfterMs: 90_000 }],
  ['RATE-LIMITED: 90', 'sleep 600', { kind: 'rate-limit', retryAfterMs: 90_000 }],
  ['RATE-LIMITED: 2001-01-01T00:00:00Z', 'exit 1', { kind: 'rate-limit', retryAfterMs: 0 }],
  ['OUT-OF-QUOTA: no credit', 'exit 1', { kind: 'quota', message: expect.stringContaining('(no credit)') }],
  ['LOGGED-OUT: set MY_KEY', 'exit 0', { kind: 'login', message: 'fake is not logged in; set MY_KEY.' }],
])('any program may report "%s", and then %s', async (line, then, failure) => {
  expect((await reporting(line, then).turn.outcome).failure).toMatchObject(failure);
});

test('a reported time becomes a wait, and words do not', async () => {
  const waitFor = async (when) =>
    (await reporting(`RATE-LIMITED: ${when}`, 'exit').turn.outcome).failure.retryAfterMs;

  expect((await waitFor(new Date(Date.now() + 10 * HOUR).toISOString())) / HOUR).toBeCloseTo(10, 1);
  expect(await waitFor('tier 2')).toBeUndefined();
});

test('a report that is not on the first line is part of the result', async () => {
  expect((await reporting('Added this:\nRATE-LIMITED: 90', 'exit').turn.outcome).failure).toBeNull();
});

test('words about an unknown conversation do not count when none was to be resumed', async () => {
  const { turn } = play('claude', 'echo "No conversation found with session ID: x"; exit 1');

  expect((await turn.outcome).failure?.kind).toBe('crash');
});
