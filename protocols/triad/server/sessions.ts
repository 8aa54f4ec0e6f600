import { unstable } from 'enbanc';
import { ROLES, type Role, recall } from '../state.ts';
import { refusal } from './http.ts';

/** Who holds each role. One session never holds both, so the verifier is never the fixer. */
export class Sessions {
  readonly #host: unstable.ServiceHost;

  constructor(host: unstable.ServiceHost) {
    this.#host = host;
  }

  register(role: Role, session: string): void {
    const { state, keep } = this.#host;
    if (!this.isExternal(role)) {
      throw refusal(409, `${unstable.seatOf(state, role).agent} plays ${role} in this run, in a pane.`);
    }
    const held = this.roleOf(session);
    if (held === role) return;
    if (held) throw refusal(409, `${session} is the ${held}, and one session never holds both roles.`);
    const holder = this.holderOf(role);
    if (holder !== null) throw refusal(409, `${holder} is the ${role} already.`);
    keep('triad/sessions', { ...recall(state, 'triad/sessions'), [role]: session });
  }

  /** An agent in a pane goes by its role's name. */
  holderOf(role: Role): string | null {
    return this.isExternal(role) ? (recall(this.#host.state, 'triad/sessions')?.[role] ?? null) : role;
  }

  roleOf(session: string): Role | null {
    return ROLES.find((role) => this.isExternal(role) && this.holderOf(role) === session) ?? null;
  }

  requireRole(session: string): Role {
    const role = this.roleOf(session);
    if (role) return role;
    throw refusal(403, `${session} is not registered. POST /register first.`);
  }

  /** A client whose role is reassigned still finishes its turn. */
  isExternal(role: Role): boolean {
    const { state } = this.#host;
    const turn = state.lastTurns.get(role);
    return [unstable.seatOf(state, role), turn?.state === 'running' ? turn : null].some(
      (player) => player?.agent === unstable.EXTERNAL_AGENT,
    );
  }
}
