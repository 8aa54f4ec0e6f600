import { unescape as decode } from 'node:querystring';

const PATIENCE_MS = 10_000;

/** Posts a line of text in the form that the address's service takes. No error names the address, which is often a secret. */
export async function postToWebhook(address: string, text: string): Promise<void> {
  if (!URL.canParse(address)) throw new Error('its address is no web address. Check it.');
  const url = new URL(address);
  const { type, body } = messageFor(url, text);
  const headers = { 'content-type': type, ...takeCredentials(url) };
  const signal = AbortSignal.timeout(PATIENCE_MS);
  const response = await fetch(url, { method: 'POST', headers, body, redirect: 'error', signal }).catch(
    () => null,
  );
  if (!response) throw new Error('it could not be reached. Check its address.');
  if (!response.ok) throw new Error(`it answered ${response.status}. Check its address.`);
}

/** The text may quote an agent, so it must not be able to mention anyone. */
export function messageFor({ hostname, pathname }: URL, text: string): { type: string; body: string } {
  const json = (fields: object) => ({ type: 'application/json', body: JSON.stringify(fields) });
  // ntfy shows whatever is posted to a topic as it is.
  if (hostname.startsWith('ntfy.')) return { type: 'text/plain; charset=utf-8', body: text };
  // Discord's own form. It also takes Slack's, under `/slack`.
  if (/^\/api\/(v\d+\/)?webhooks\/\d+\/[^/]+\/?$/.test(pathname)) {
    return json({ text, content: text, allowed_mentions: { parse: [] } });
  }
  const isSlack = /^hooks\.slack(-gov)?\.com$/.test(hostname);
  return json({
    text: isSlack ? text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;') : text,
  });
}

/** `fetch` refuses an address with `user:password@`, so those move into a header. */
function takeCredentials(url: URL): Record<string, string> {
  if (!url.username && !url.password) return {};
  const credentials = Buffer.from(decode(`${url.username}:${url.password}`)).toString('base64');
  url.username = '';
  url.password = '';
  return { authorization: `Basic ${credentials}` };
}
