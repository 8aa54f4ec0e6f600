import { mountedReader } from '../state/mounted.ts';
import type { Reader } from '../state/reader.ts';
import { refuse } from '../state/toast.ts';
import { getUi, type Search, setUi } from '../state/ui.ts';
import { edit } from '../terminal/field.ts';
import type { Key } from '../terminal/keys.ts';
import { scrollbackReader } from './scrollback.ts';

export function currentReader(): Reader | undefined {
  return getUi().view ? mountedReader() : scrollbackReader();
}

export function openSearch(): void {
  setUi({ search: { query: '', field: { before: '', after: '' }, row: null } });
}

/** Matches light up as the query is typed, and Enter goes to the first. */
export function pressInSearch(search: Search, key: Key): void {
  const isAbandoned =
    key.name === 'escape' || key.name === 'ctrl+c' || (key.name === 'enter' && search.query === '');
  if (isAbandoned || !search.field) {
    setUi({ search: null });
  } else if (key.name === 'enter') {
    setUi({ search: { ...search, field: null } });
    findAgain(1);
  } else {
    const field = edit(search.field, { ...key, text: key.text.replaceAll(/[\r\n]+/g, ' ') });
    setUi({ search: { ...search, field, query: field.before + field.after } });
  }
}

export function findAgain(step: 1 | -1): void {
  const query = getUi().search?.query ?? '';
  if (currentReader()?.find(query, step)) return;
  setUi({ search: null });
  refuse(`"${query}" is not here.`);
}
