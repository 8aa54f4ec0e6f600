import { unstable } from 'enbanc';
import { lastNote, recall } from '../memos.ts';
import { ROLES } from '../standing.ts';
import type { Server } from './listen.ts';

/** Shows notes, and serves the clients. While no role is external, there is no server and no port. */
export async function attend(venue: unstable.ServiceHost): Promise<unstable.Service> {
  const listen = async (): Promise<Server> => (await import('./listen.ts')).listen(venue);
  let server = venue.state.seats.some(({ agent }) => agent === unstable.EXTERNAL_AGENT)
    ? await listen()
    : null;
  const unsubscribe = venue.subscribe((events) => events.some(isNote) && showNote(venue));
  return {
    async play(job) {
      // The operator can hand a role to a client in the middle of a run.
      server ??= await listen();
      return server.desk.play(job);
    },
    roleOf: (session) =>
      ROLES.find((role) => recall(venue.state, 'triad/sessions')?.[role] === session) ?? null,
    async close() {
      unsubscribe();
      await server?.close();
    },
  };
}

function isNote(event: unstable.Event): boolean {
  return event.type === 'memo.kept' && event.name === 'remark' && event.value !== null;
}

/** A pane in which a program is drawing is left to that program. */
function showNote({ state, print }: unstable.ServiceHost): void {
  for (const role of ROLES) {
    const turn = state.lastTurns.get(role);
    if (turn?.state !== 'running' || turn.agent === unstable.EXTERNAL_AGENT)
      print(role, `note from ${lastNote(state)}`);
  }
}
