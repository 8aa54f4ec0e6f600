import { ownKey, recordsKey } from '../state/queries.ts';
import type { RunState, Turn } from '../state/state.ts';

/** The engine has steps and questions of its own, such as `baseline/1`, which no protocol asks for. */
const OF_A_PROTOCOL = /^(own\/|records\/|iteration\/|run\b|\d)/;

/** Names the steps of one execution. The same calls in the same order get the same keys. */
export class StepKeys {
  readonly #taken = new Set<string>();
  readonly #counts = new Map<string, number>();

  /** `name` for the first step of that name, then `name#2`, `name#3` and so on. */
  take(name: string): string {
    let count = this.#counts.get(name) ?? 0;
    let key: string;
    do key = ++count === 1 ? name : `${name}#${count}`;
    while (this.#taken.has(key));
    this.#counts.set(name, count);
    this.#taken.add(key);
    return key;
  }

  /** The same for a scope, which is no step itself. */
  takePath(name: string): string {
    return this.take(`scope:${name}`).slice('scope:'.length);
  }

  /** A step that threw is not in the journal, so the next one of its name must get its key, as it would on a replay. */
  giveBack(key: string): void {
    this.#taken.delete(key);
    this.#counts.delete(key.replace(/#\d+$/, ''));
  }

  /** Lets a scope be played again from its start, with the same keys. */
  forget(path: string): void {
    const isWithin = (key: string): boolean => `${key}/`.includes(`${path}/`);
    for (const key of this.#taken) if (isWithin(key)) this.#taken.delete(key);
    for (const name of this.#counts.keys()) if (isWithin(name)) this.#counts.delete(name);
  }

  /** Counts all the steps of a scope that has ended as asked for, so that it need not be played again. */
  skip(path: string): void {
    for (const key of [path, ownKey(path), recordsKey(path)]) this.#taken.add(key);
  }

  /** The protocol's finished steps that this execution has not asked for. */
  missed(state: RunState): string[] {
    return [...state.steps]
      .filter(([key]) => OF_A_PROTOCOL.test(key) && !this.#covers(key))
      .map(([key]) => key)
      .filter((key) => !isOfSecondOpinion(state, state.steps.get(key)?.turn));
  }

  /** A step's own questions and parts have keys below its own. */
  #covers(key: string): boolean {
    for (let end = key.length; end > 0; end = key.lastIndexOf('/', end - 1)) {
      if (this.#taken.has(key.slice(0, end))) return true;
    }
    return false;
  }
}

/** The gate hears these itself, and a gate that has been decided hears nobody. */
function isOfSecondOpinion({ iterations }: RunState, turn: Turn | undefined): boolean {
  return Boolean(
    turn && iterations[turn.iteration - 1]?.secondOpinions.some(({ role }) => role === turn.role),
  );
}
