import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { prose, type unstable } from 'enbanc';
import { settingsSchema } from '../settings.ts';
import { ROLES } from '../standing.ts';
import { makeApp } from './app.ts';
import { Desk } from './desk.ts';
import { Sessions } from './sessions.ts';
import { Watch } from './watch.ts';

const ADDRESS = '127.0.0.1';
/** For the last answers to go out, before a client that keeps its connection is cut off. */
const FAREWELL_MS = 1000;

export interface Server {
  desk: Desk;
  close(): Promise<void>;
}

export async function listen(venue: unstable.ServiceHost): Promise<Server> {
  const settings = settingsSchema.parse(venue.state.plan.settings);
  const watch = new Watch(venue);
  const sessions = new Sessions(venue);
  const desk = new Desk(venue, watch);
  const app = makeApp({ venue, settings, watch, sessions, desk });
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(settings.port, ADDRESS), 'listening');
  } catch (error) {
    watch.close();
    throw cannotListen(settings.port, error);
  }
  server.on('error', (error) => venue.warn(`The server for clients had an error: ${error.message}`));
  for (const role of ROLES.filter((each) => sessions.isExternal(each))) {
    venue.print(role, `A client plays ${role}, through http://${ADDRESS}:${settings.port}`);
  }

  return {
    desk,
    async close() {
      watch.close();
      const cutOff = setTimeout(() => server.closeAllConnections(), FAREWELL_MS);
      await once(server.close(), 'close');
      clearTimeout(cutOff);
    },
  };
}

function cannotListen(port: number, error: unknown): Error {
  const isBusy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
  return new Error(
    `${isBusy ? `Port ${port} is in use` : `Port ${port} cannot be opened (${prose.errorMessage(error)})`}, so no client can connect.\n` +
      'Free it and try again, or start a new run with another `port` under [triad] in enbanc.toml.',
  );
}
