import { unstable } from 'enbanc';
import { lastNote, ROLES, recall } from '../state.ts';
import type { Server } from './listen.ts';

/** Shows notes, and serves the clients. While no role is external, there is no server and no port. */
export async function startService(host: unstable.ServiceHost): Promise<unstable.Service> {
  const listen = async (): Promise<Server> => (await import('./listen.ts')).listen(host);
  let server = host.state.seats.some(({ agent }) => agent === unstable.EXTERNAL_AGENT)
    ? await listen()
    : null;
  const unsubscribe = host.subscribe((events) => events.some(isNote) && showNote(host));
  return {
    async play(job) {
      // The operator can hand a role to a client in the middle of a run.
      server ??= await listen();
      return server.turns.play(job);
    },
    roleOf: (session) =>
      ROLES.find((role) => recall(host.state, 'triad/sessions')?.[role] === session) ?? null,
    async close() {
      unsubscribe();
      await server?.close();
    },
  };
}

function isNote(event: unstable.Event): boolean {
  return event.type === 'memo.kept' && event.name === 'remark' && event.value !== null;
}

/** Prints the note in each pane, except where a running program draws. */
function showNote({ state, print }: unstable.ServiceHost): void {
  for (const role of ROLES) {
    const turn = state.lastTurns.get(role);
    if (turn?.state !== 'running' || turn.agent === unstable.EXTERNAL_AGENT)
      print(role, `note from ${lastNote(state)}`);
  }
}
