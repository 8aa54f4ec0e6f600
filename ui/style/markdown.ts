import { runInNewContext } from 'node:vm';
import { Lexer, type MarkedToken, type Token, Tokenizer, type Tokens } from 'marked';
import { plain } from '../../src/reports/plain.ts';
import { look } from './appearance.ts';
import { glyph, tone } from './tone.ts';
import { exactly, paragraphs, rowsOf, WIDEST_PROSE, widthOf, wrap } from './width.ts';

/** The parser can take the square of any of these, and the host must not wait for it. Text with more stays as it is. */
const MOST = { characters: 200_000, paragraph: 4000, marks: 120 };
/** No such list is complete, so a text that is not short gets only so long. */
const PATIENCE = { fromCharacters: 2000, ms: 300 };
const DEEPEST_INDENT = 60;
/** A line that is longer was broken for its length, and a shorter one was meant to end. */
const FILLED_LINE = /(?<=[^\n]{60})\n[ ]*/g;
const NARROWEST_CELL = 6;

/** Markdown as styled lines. It leaves nothing out: the address of a link and any HTML stay as text. */
export function markdownLines(source: string, width: number): string[] {
  const text = plain(source.replaceAll(/\r\n?/g, '\n').replace(/^\ufeff/, ''));
  const isTooDeep = new RegExp(`^(?:[> ]|[-*+] |\\d+[.)] ){${DEEPEST_INDENT}}`, 'm').test(text);
  if (text.length > MOST.characters || isTooDeep) return verbatim(text, width);
  const draw = (): string[] =>
    paragraphs(blocksOf(new Lexer({ gfm: true, tokenizer: new PlainQuotes() }).blockTokens(text), width));
  if (text.length < PATIENCE.fromCharacters) return draw();
  try {
    // This is the one way to interrupt a function that does not yield.
    return runInNewContext('draw()', { draw }, { timeout: PATIENCE.ms });
  } catch {
    return verbatim(text, width);
  }
}

/** A quote ends with its last `>`. Letting it run on, as the standard does, takes the parser minutes on some texts. */
class PlainQuotes extends Tokenizer {
  override blockquote(source: string): Tokens.Blockquote | undefined {
    const [raw] = /^(?: {0,3}>.*\n?)+/.exec(source) ?? [];
    if (raw === undefined) return undefined;
    const text = raw.replaceAll(/^ {0,3}> ?/gm, '');
    return { type: 'blockquote', raw, text, tokens: this.lexer.blockTokens(text) };
  }
}

function blocksOf(tokens: Token[], width: number): string[][] {
  return tokens.map((token) => blockLines(token as MarkedToken, Math.max(NARROWEST_CELL, width)));
}

function blockLines(token: MarkedToken, width: number): string[] {
  const prose = Math.min(width, WIDEST_PROSE);
  switch (token.type) {
    case 'space':
      return [];
    case 'heading': {
      const lines = wrap(inline(token.text), prose);
      const rule = token.depth === 1 ? glyph.heavyBox.horizontal : glyph.box.horizontal;
      const underline = token.depth <= 2 ? [tone.faint(rule.repeat(Math.max(...lines.map(widthOf))))] : [];
      return [...lines.map((line) => tone.accent(tone.strong(line))), ...underline];
    }
    case 'paragraph':
    case 'text':
      return wrap(inline(token.text.replaceAll(FILLED_LINE, ' ')), prose);
    case 'list':
      return token.items.flatMap((item, index) =>
        itemLines(item, token.ordered && Number(token.start) + index, width),
      );
    case 'blockquote':
      return paragraphs(blocksOf(token.tokens, width - 2)).map(
        (line) => `${tone.faint(glyph.box.vertical)} ${line}`,
      );
    case 'code':
      return verbatim(token.text, width - 4).map((line) => `    ${tone.string(line)}`);
    case 'table':
      return tableLines(token, width);
    case 'hr':
      return [tone.faint(glyph.box.horizontal.repeat(prose))];
    default:
      return verbatim(token.raw.trimEnd(), width).map(tone.faint);
  }
}

function itemLines(
  { tokens, task, checked }: Tokens.ListItem,
  number: number | false,
  width: number,
): string[] {
  const box = task ? `[${checked ? glyph.pass : ' '}] ` : '';
  const lead = `${number === false ? '•' : `${number}.`} ${box}`;
  const [first = '', ...rest] = blocksOf(tokens, width - lead.length).flat();
  return [tone.accent(lead) + first, ...rest.map((line) => ' '.repeat(lead.length) + line)];
}

/** The widest column gives way first, and its cells wrap. Where even that does not fit, each row becomes a paragraph. */
function tableLines({ header, rows }: Tokens.Table, width: number): string[] {
  const [names = [], ...body] = [header, ...rows].map((cells) => cells.map(({ text }) => inline(text)));
  const separator = tone.faint(` ${glyph.box.vertical} `);
  const room = width - 3 * (names.length - 1);
  if (room < NARROWEST_CELL * names.length) {
    return paragraphs(
      body.map((cells) =>
        cells.flatMap((cell, column) => wrap(`${tone.strong(names[column] ?? '')}: ${cell}`, width)),
      ),
    );
  }
  const widths = names.map((name, column) =>
    Math.min(
      room,
      body.reduce((widest, cells) => Math.max(widest, widthOf(cells[column] ?? '')), widthOf(name)),
    ),
  );
  for (let excess = widths.reduce((sum, each) => sum + each) - room; excess > 0; excess--) {
    const widest = Math.max(...widths);
    widths[widths.indexOf(widest)] = widest - 1;
  }
  const rowLines = (cells: string[]): string[] => {
    const columns = widths.map((each, column) => wrap(cells[column] ?? '', each));
    return Array.from({ length: Math.max(...columns.map(({ length }) => length)) }, (_, row) =>
      columns.map((lines, column) => exactly(lines[row] ?? '', widths[column] ?? 0)).join(separator),
    );
  };
  const rule = widths.map((each) => glyph.box.horizontal.repeat(each)).join('─┼─');
  return [...rowLines(names.map(tone.strong)), tone.faint(rule), ...body.flatMap(rowLines)];
}

function inline(text: string): string {
  const isTooLong =
    text.length > MOST.paragraph || (text.match(/[*~[]|_(?![a-z\d])|\b_/gi)?.length ?? 0) > MOST.marks;
  return isTooLong ? text : spans(Lexer.lexInline(text));
}

function spans(tokens: Token[]): string {
  return tokens.map((token) => span(token as MarkedToken)).join('');
}

function span(token: MarkedToken): string {
  switch (token.type) {
    case 'strong':
    case 'em':
      return tone.strong(spans(token.tokens));
    case 'codespan':
      // With no colour, only the backticks would tell code from prose.
      return look().colorDepth > 1 ? tone.string(token.text) : token.raw;
    case 'link':
      return token.text === token.href
        ? token.href
        : `${spans(token.tokens)} ${tone.faint(`(${token.href})`)}`;
    case 'br':
      return '\n';
    case 'escape':
      return token.text;
    default:
      return token.raw;
  }
}

function verbatim(text: string, width: number): string[] {
  return text.split('\n').flatMap((line) => rowsOf(line, Math.max(2, width)));
}
