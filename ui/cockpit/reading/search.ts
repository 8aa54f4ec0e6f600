import { edit } from '../../dialogs/field.ts';
import type { Search } from '../../store.ts';
import type { Key } from '../../terminal/keys.ts';
import type { Cockpit } from '../cockpit.ts';
import type { Reader } from './reader.ts';
import { scrollbackReader } from './scrollback.ts';
import { viewReader } from './view.ts';

export function readerOf(cockpit: Cockpit): Reader {
  const { view } = cockpit.ui;
  return view ? viewReader(cockpit, view) : scrollbackReader(cockpit);
}

export function openSearch(cockpit: Cockpit): void {
  cockpit.set({ search: { query: '', field: { before: '', after: '' }, row: null } });
}

/** Matches light up as the query is typed, and Enter goes to the first. */
export function pressInSearch(cockpit: Cockpit, search: Search, key: Key): void {
  const isAbandoned =
    key.name === 'escape' || key.name === 'ctrl+c' || (key.name === 'enter' && search.query === '');
  if (isAbandoned || !search.field) {
    cockpit.set({ search: null });
  } else if (key.name === 'enter') {
    cockpit.set({ search: { ...search, field: null } });
    findAgain(cockpit, 1);
  } else {
    const field = edit(search.field, { ...key, text: key.text.replaceAll(/[\r\n]+/g, ' ') });
    cockpit.set({ search: { ...search, field, query: field.before + field.after } });
  }
}

export function findAgain(cockpit: Cockpit, step: 1 | -1): void {
  const query = cockpit.ui.search?.query ?? '';
  if (readerOf(cockpit).find(query, step)) return;
  cockpit.set({ search: null });
  cockpit.refuse(`"${query}" is not here.`);
}
