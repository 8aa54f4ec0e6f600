import { UsageError } from '../src/base/errors.ts';
import { suggestion } from '../src/base/suggestion.ts';
import { type Action, type Binding, bindings, type Scope } from './bindings.ts';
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
  readonly #changed: Partial<Record<Action, string[]>>;

  constructor(changed: Partial<Record<Action, string[]>> = {}) {
    this.#changed = changed;
  }

  /** With a config file's table laid over it. Throws `UsageError`. */
  with(table: Record<string, string | string[]>, file: string): Keymap {
    const changes = Object.entries(table).map(([name, keys]) => {
      const where = `${file}: keys.${name}`;
      const action = actionNamed(name, where);
      return [action, [keys].flat().map((key) => keyNamed(key, action, where))];
    });
    const keymap = new Keymap({ ...this.#changed, ...Object.fromEntries(changes) });
    keymap.#requireNoClash(file);
    return keymap;
  }

  keysOf(action: Action): readonly string[] {
    const { keys, givesWay } = bindings[action];
    const taken = givesWay ? Object.values(this.#changed).flat() : [];
    return this.#changed[action] ?? keys.filter((key) => !taken.includes(key));
  }

  /** The first scope that has the key wins. */
  actionFor(key: string, scopes: Scope[]): Action | undefined {
    const bound = ACTIONS.filter((action) => this.keysOf(action).includes(key));
    return scopes.flatMap((scope) => bound.filter((action) => bindings[action].scope === scope))[0];
  }

  /** An action's first key, as it is written for a person. */
  label(action: Action): string {
    return action === 'pane' ? '1-9' : keyLabel(this.keysOf(action)[0] ?? '');
  }

  labels(action: Action): string[] {
    return action === 'pane' ? [this.label(action)] : this.keysOf(action).map(keyLabel);
  }

  #requireNoClash(file: string): void {
    const owners = new Map<string, Action>();
    for (const action of ACTIONS) {
      for (const key of this.keysOf(action)) {
        const place = `${bindings[action].scope} ${key}`;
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

export const ACTIONS = Object.keys(bindings) as Action[];

export function bindingOf(action: Action): Binding {
  return bindings[action];
}

export function keyLabel(key: string): string {
  if ([...key].length === 1) return key;
  if (key.startsWith('alt+')) return `Alt+${key.slice(4)}`;
  const sign = look().ascii === 'no' ? SIGNS[key] : undefined;
  return sign ?? LABELS[key] ?? key.replaceAll(/\b[a-z]/g, (letter) => letter.toUpperCase());
}

function actionNamed(name: string, where: string): Action {
  const known = ACTIONS.filter((action) => action !== 'pane');
  const action = known.find((each) => each === name.trim().toLowerCase().replaceAll('_', '-'));
  if (action) return action;
  throw new UsageError(`${where}: there is no such action. ${suggestion(name, known)}`);
}

function keyNamed(text: string, action: Action, where: string): string {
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
