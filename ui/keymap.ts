import { UsageError } from '../src/base/errors.ts';
import { suggestion } from '../src/base/suggestion.ts';
import type { Binding, Scope } from './bindings.ts';
import { look } from './style/appearance.ts';
import { NAMED_KEYS } from './terminal/keys.ts';

const LABELS: Record<string, string> = {
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
};
const SIGNS: Record<string, string> = { enter: '⏎', up: '↑', down: '↓', left: '←', right: '→' };

/** Which key does what, after the user's `[keys]`. */
export class Keymap {
  /** By the name of the action. */
  readonly bindings: ReadonlyMap<string, Binding>;
  readonly #changed: Record<string, string[]>;

  constructor(bindings: ReadonlyMap<string, Binding>, changed: Record<string, string[]> = {}) {
    this.bindings = bindings;
    this.#changed = changed;
  }

  /** With a config file's table laid over it. Throws `UsageError`. */
  with(table: Record<string, string | string[]>, file: string): Keymap {
    const changes = Object.entries(table).map(([name, keys]) => {
      const where = `${file}: keys.${name}`;
      const action = actionNamed(name, [...this.bindings.keys()], where);
      return [action, [keys].flat().map((key) => keyNamed(key, action, where))];
    });
    const keymap = new Keymap(this.bindings, { ...this.#changed, ...Object.fromEntries(changes) });
    keymap.#requireNoClash(file);
    return keymap;
  }

  keysOf(action: string): readonly string[] {
    const { keys, givesWay } = this.bindingOf(action);
    const taken = givesWay ? Object.values(this.#changed).flat() : [];
    return this.#changed[action] ?? keys.filter((key) => !taken.includes(key));
  }

  bindingOf(action: string): Binding {
    const binding = this.bindings.get(action);
    if (!binding) throw new Error(`No action is named "${action}".`);
    return binding;
  }

  /** The actions that a key is bound to, in the order of their scopes. */
  actionsFor(key: string, scopes: Scope[]): string[] {
    const bound = [...this.bindings].filter(([action]) => this.keysOf(action).includes(key));
    return scopes.flatMap((scope) =>
      bound.flatMap(([action, binding]) => (binding.scope === scope ? action : [])),
    );
  }

  /** The actions of each group, as the help and the docs list them. */
  groups(): Map<string, string[]> {
    const groups = new Map<string, string[]>();
    for (const [action, { group }] of this.bindings)
      groups.set(group, [...(groups.get(group) ?? []), action]);
    return groups;
  }

  /** An action's first key, as it is written for a person. */
  label(action: string): string {
    return action === 'pane' ? '1-9' : keyLabel(this.keysOf(action)[0] ?? '');
  }

  labels(action: string): string[] {
    return action === 'pane' ? [this.label(action)] : this.keysOf(action).map(keyLabel);
  }

  #requireNoClash(file: string): void {
    const owners = new Map<string, string>();
    for (const [action, { scope }] of this.bindings) {
      for (const key of this.keysOf(action)) {
        const place = `${scope} ${key}`;
        const owner = owners.get(place);
        if (owner && owner !== action) {
          throw new UsageError(
            `${file}: keys: "${key}" would do both ${owner} and ${action}. Give one of them another key.`,
          );
        }
        owners.set(place, action);
      }
    }
  }
}

export function keyLabel(key: string): string {
  if ([...key].length === 1) return key;
  if (key.startsWith('alt+')) return `Alt+${key.slice(4)}`;
  const sign = look().ascii === 'no' ? SIGNS[key] : undefined;
  return sign ?? LABELS[key] ?? key.replaceAll(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

/** `↑↓`, or `n/N`. */
export function pairLabel(first: string, second: string): string {
  return /^[←↑]$/.test(first) ? first + second : `${first}/${second}`;
}

function actionNamed(name: string, actions: string[], where: string): string {
  const known = actions.filter((action) => action !== 'pane');
  const action = known.find((each) => each === name.trim().toLowerCase().replaceAll('_', '-'));
  if (action) return action;
  throw new UsageError(`${where}: there is no such action. ${suggestion(name, known)}`);
}

function keyNamed(text: string, action: string, where: string): string {
  const written = text.trim() || 'space';
  const withAlt = /^alt\s*[-+]\s*([!-~])$/i.exec(written);
  if (withAlt && action !== 'stop-typing') return `alt+${withAlt[1]}`;
  const isCharacter = [...written].length === 1;
  const key = isCharacter
    ? written
    : written
        .toLowerCase()
        .replaceAll(/\s*[-+]\s*(?=.)/g, '+')
        .replace(/^esc$/, 'escape');
  // A terminal sends these as Backspace, Tab, Enter and Escape.
  const isControl = /^ctrl\+(?![hijm[])[a-z\\\]^_]$/.test(key);
  if (action === 'stop-typing' && !isControl) {
    throw new UsageError(
      `${where}: "${text}" could then not be typed. Use a key with Ctrl, such as "ctrl+]".`,
    );
  }
  if (isCharacter || isControl || NAMED_KEYS.includes(key)) return key;
  throw new UsageError(
    `${where}: "${text}" is no key. Write one character, "ctrl+x", "alt+x", or one of: ${NAMED_KEYS.join(', ')}.`,
  );
}
