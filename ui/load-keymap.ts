import { type Binding, bindings } from './bindings.ts';
import { Keymap } from './keymap.ts';
import { views } from './views/index.ts';
import type { View } from './views/view.ts';

/** The `[keys]` of one config file. */
export interface KeyTable {
  path: string;
  keys: Record<string, string | string[]>;
}

/** Every key of the cockpit, with the user's laid over them. Throws `UsageError`. */
export function loadKeymap(tables: KeyTable[] = []): Keymap {
  const shared = Object.entries(bindings);
  const groups = [...new Set(shared.map(([, { group }]) => group))];
  // A view's own keys are listed after those that views share.
  const placeOf = ([, { group }]: [string, Binding]): number =>
    groups.includes(group) ? groups.indexOf(group) : groups.indexOf(bindings.follow.group) + 0.5;
  const all = [...views.flatMap(bindingsOf), ...shared].sort((one, other) => placeOf(one) - placeOf(other));
  return tables.reduce((keymap, { keys, path }) => keymap.with(keys, path), new Keymap(new Map(all)));
}

function bindingsOf({
  id,
  key,
  title,
  help,
  group = 'Look',
  givesWay = false,
  actions = {},
}: View): [string, Binding][] {
  const own = Object.entries(actions).flatMap(([name, { key, help = '' }]): [string, Binding][] =>
    key ? [[name, { keys: [key], scope: `view:${id}`, group: title, help, givesWay: true }]] : [],
  );
  return [[id, { keys: [key], scope: 'all', group, help, givesWay }], ...own];
}
