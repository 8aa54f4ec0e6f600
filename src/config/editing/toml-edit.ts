import { isDeepStrictEqual } from 'node:util';
import type { AST } from 'toml-eslint-parser';
import { type Holder, type Outline, outlineOf, type Placed, startsWith } from './outline.ts';

export interface Edit {
  path: string[];
  /** Null removes the key. */
  value: string | number | string[] | null;
}

/** Changes one key in the text of a TOML file. All else stays, character for character. */
export function applyEdit(text: string, { path, value }: Edit): string {
  const outline = outlineOf(text);
  const entry = outline.entries.find((known) => isDeepStrictEqual(known.path, path))?.node;
  if (value === null) return entry ? remove(text, entry, outline) : text;
  if (!entry) return add(text, path, tomlValue(value), outline);
  if (Array.isArray(value) && entry.value.type === 'TOMLArray') {
    const edited = editOneItem(text, entry.value, value, outline);
    return edited === text ? text : applyEdit(edited, { path, value });
  }
  const isUnchanged = entry.value.type === 'TOMLValue' && entry.value.value === value;
  return isUnchanged ? text : splice(text, entry.value.range, tomlValue(value));
}

export function tomlKey(path: string[]): string {
  return path.map((name) => (/^[\w-]+$/.test(name) ? name : tomlString(name))).join('.');
}

/** JSON's escapes are all valid in TOML. */
export function tomlString(value: string): string {
  return JSON.stringify(value);
}

function tomlValue(value: NonNullable<Edit['value']>): string {
  if (Array.isArray(value)) return `[${value.map(tomlString).join(', ')}]`;
  return typeof value === 'number' ? String(value) : tomlString(value);
}

/** Brings a list one step nearer to what is wanted. It is edited item by item, since comments may stand between them. */
function editOneItem(text: string, list: AST.TOMLArray, wanted: string[], { tokens }: Outline): string {
  const items = list.elements.map((item) => (item.type === 'TOMLValue' ? item.value : null));
  const index = items.findIndex((item, place) => item !== wanted[place]);
  const item = list.elements[index];
  if (!item) {
    const next = wanted[items.length];
    return next === undefined ? text : addItem(text, list, tomlString(next), tokens);
  }
  const next = wanted[index];
  const staysFurtherOn = next !== undefined && items.includes(next, index);
  if (next !== undefined && !staysFurtherOn) return splice(text, item.range, tomlString(next));
  return removeItem(text, item, tokens);
}

/** An item that has a line to itself takes that line along. */
function removeItem(text: string, item: AST.TOMLNode, tokens: AST.Token[]): string {
  const after = tokens.find((token) => token.range[0] >= item.range[1]);
  const end = after?.value === ',' ? after.range[1] : item.range[1];
  const start = lineStart(text, item.range[0]);
  const [lineBreak] = /^[ \t]*(?:\r\n?|\n)/.exec(text.slice(end)) ?? [];
  const isAlone =
    /^[ \t]*,?$/.test(text.slice(item.range[1], end)) && text.slice(start, item.range[0]).trim() === '';
  return lineBreak && isAlone
    ? splice(text, [start, end + lineBreak.length], '')
    : removeInBraces(text, item, tokens);
}

function addItem(text: string, list: AST.TOMLArray, item: string, tokens: AST.Token[]): string {
  const last = list.elements.at(-1);
  if (!last) return insert(text, list.range[0] + 1, item);
  const end = last.range[1];
  const comma = tokens.find((token) => token.range[0] >= end);
  const stop = comma?.value === ',' ? comma.range[1] : end;
  const hasOwnLine = lineStart(text, last.range[0]) > list.range[0] && lineEnd(text, stop) < list.range[1];
  if (!hasOwnLine) return insert(text, end, `, ${item}`);
  if (stop === end) return insert(addLineAfter(text, last, item), end, ',');
  return addLineAfter(text, { range: [last.range[0], stop] }, `${item},`);
}

/** A new key is written the way that its neighbours are. */
function add(text: string, path: string[], value: string, { holders, entries }: Outline): string {
  const table = path.slice(0, -1);
  const holder = nearestHolder(holders, table);
  const pair = `${tomlKey(path.slice(holder.path.length))} = ${value}`;
  if (holder.node.type === 'TOMLInlineTable') return addInBraces(text, holder.node, pair);

  const own = entries.filter(({ node }) => node.parent === holder.node);
  const neighbour =
    own.findLast((entry) => startsWith(entry.path, table)) ??
    own.findLast((entry) => table.length > 1 && startsWith(entry.path, table.slice(0, -1)));
  if (neighbour) return addLineAfter(text, neighbour.node, pair);
  if (table.length === 0) return addAtTop(text, pair);
  if (holder.node.type === 'TOMLTable' && holder.path.length === table.length) {
    return addLineAfter(text, holder.node.key, pair);
  }
  return addTable(text, [`[${tomlKey(table)}]`, `${tomlKey(path.slice(-1))} = ${value}`]);
}

function nearestHolder(holders: Placed<Holder>[], table: string[]): Placed<Holder> {
  return holders
    .filter(({ path }) => startsWith(table, path))
    .reduce((nearest, holder) => (holder.path.length > nearest.path.length ? holder : nearest));
}

function addInBraces(text: string, table: AST.TOMLInlineTable, pair: string): string {
  const last = table.body.at(-1);
  return last ? insert(text, last.range[1], `, ${pair}`) : insert(text, table.range[0] + 1, ` ${pair} `);
}

/** Below the file's opening comment, unless that stands right above a table and so belongs to it. */
function addAtTop(text: string, pair: string): string {
  const newline = newlineOf(text);
  const [opening = ''] = /^(?:[ \t]*#.*(?:\r\n|\r(?!\n)|\n))+(?:\r\n?|\n|$)/.exec(text) ?? [];
  return insert(text, opening.length, pair + newline + (text === opening ? '' : newline));
}

function addLineAfter(text: string, { range }: { range: AST.Range }, line: string): string {
  const indent = /^[ \t]*/.exec(text.slice(lineStart(text, range[0])))?.[0];
  return insert(text, lineEnd(text, range[1]), `${newlineOf(text)}${indent}${line}`);
}

function addTable(text: string, lines: string[]): string {
  const newline = newlineOf(text);
  const ended = text === '' || /[\r\n]$/.test(text) ? text : text + newline;
  const gap = ended === '' || ended.endsWith(newline + newline) ? '' : newline;
  return ended + gap + lines.join(newline) + newline;
}

function remove(text: string, entry: AST.TOMLKeyValue, { tokens }: Outline): string {
  if (entry.parent.type === 'TOMLInlineTable') return removeInBraces(text, entry, tokens);
  const [start, end] = entry.range;
  const stop = lineEnd(text, end);
  const comment = text.slice(end, stop).trimStart();
  if (comment !== '') return splice(text, [start, stop], comment);
  const lineBreak = text.startsWith('\r\n', stop) ? 2 : 1;
  return splice(text, [lineStart(text, start), stop + lineBreak], '');
}

/** One comma goes with the entry. Comments may stand between the two. */
function removeInBraces(text: string, { range }: AST.TOMLNode, tokens: AST.Token[]): string {
  const after = tokens.find((token) => token.range[0] >= range[1]);
  const before = tokens.findLast((token) => token.range[1] <= range[0]);
  if (after?.value === ',') {
    const shorter = cutWithSpace(cutWithSpace(text, after.range), range);
    // The first item of a list has no space before it, so the one after it goes.
    const isFirst = before?.value === '[' && before.range[1] === range[0] && shorter[range[0]] === ' ';
    return isFirst ? splice(shorter, [range[0], range[0] + 1], '') : shorter;
  }
  const shorter = cutWithSpace(text, range);
  return before?.value === ',' ? splice(shorter, before.range, '') : shorter;
}

function cutWithSpace(text: string, [start, end]: AST.Range): string {
  return text.slice(0, start).replace(/[ \t]+$/, '') + text.slice(end);
}

function insert(text: string, offset: number, addition: string): string {
  return splice(text, [offset, offset], addition);
}

function splice(text: string, [start, end]: AST.Range, replacement: string): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

function lineStart(text: string, offset: number): number {
  return Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
}

function lineEnd(text: string, offset: number): number {
  return offset + text.slice(offset).search(/[\r\n]|$/);
}

function newlineOf(text: string): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}
