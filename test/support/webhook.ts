import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A server on loopback that keeps what is posted to it. */
export async function serveWebhook(status = 200) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    bodies.push(await json(request));
    response.writeHead(status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, bodies };
}
