import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { messageFor, postToWebhook } from '../../src/host/notifications/webhook.ts';

const TEXT = 'a && <!channel> @everyone';

test.each([
  ['https://example.invalid/hook', JSON.stringify({ text: TEXT })],
  [
    'https://hooks.slack.com/services/T/B/x',
    JSON.stringify({ text: 'a &amp;&amp; &lt;!channel&gt; @everyone' }),
  ],
  [
    'https://discord.com/api/webhooks/1/x',
    JSON.stringify({ text: TEXT, content: TEXT, allowed_mentions: { parse: [] } }),
  ],
  ['https://ntfy.sh/topic', TEXT],
])('the message for %s is %s', (address, body) => {
  expect(messageFor(new URL(address), TEXT).body).toBe(body);
});

test('a user and a password in the address are sent as basic authentication', async () => {
  const heard = [];
  const server = createServer((request, response) => {
    heard.push(request.headers.authorization);
    response.setHeader('connection', 'close').end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());

  await postToWebhook(`http://me:p%40ss@127.0.0.1:${server.address().port}/hook`, TEXT);

  expect(heard).toEqual([`Basic ${btoa('me:p@ss')}`]);
});
