import type { Bar, Section } from '../src/reports/chart.ts';
import { asciiGlyphs } from '../themes/glyphs.ts';
import { glyph, tone } from './style/tone.ts';
import { clip, exactly, widthOf, wrap } from './style/width.ts';

const WIDEST = 80;
const BAR = { longest: 20, shortest: 5 };
const LONGEST_LABEL = 30;
/** An indent, and a gap on each side of the bar. */
const GAPS = 6;

/** Prints sections in colour on a terminal that has it, and else as plain text. */
export function printChart(sections: Section[], stream: NodeJS.WriteStream = process.stdout): void {
  const { env } = process;
  const width = Math.min(WIDEST, stream.columns || WIDEST);
  const text = `${chartLines(sections, width, Boolean(stream.isTTY && stream.hasColors())).join('\n')}\n`;
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG || 'utf8';
  stream.write(
    /utf-?8/i.test(locale) ? text : text.replaceAll(/\P{ASCII}/gu, (sign) => asciiGlyphs.get(sign) ?? sign),
  );
}

/** The bars of all sections line up, so that they can be compared. */
export function chartLines(sections: Section[], width: number, hasColors: boolean): string[] {
  const all = sections.flatMap(({ bars = [] }) => bars);
  const widest = (texts: string[]): number => Math.max(0, ...texts.map(widthOf));
  const room = width - GAPS - widest(all.map(({ figure }) => figure));
  const labels = Math.max(
    1,
    Math.min(widest(all.map(({ label }) => label)), LONGEST_LABEL, room - BAR.shortest),
  );
  const cells = Math.max(BAR.shortest, Math.min(BAR.longest, room - labels));
  const paint = (name: keyof typeof tone, text: string): string =>
    hasColors && text ? tone[name](text) : text;

  const barLine = ({ label, share, figure, meaning }: Bar): string => {
    // Only none is empty, and only all is full.
    const filled = Math.min(
      share < 1 ? cells - 1 : cells,
      Math.max(share > 0 ? 1 : 0, Math.round(share * cells)),
    );
    const [empty, full] = glyph.bar;
    const bar =
      paint(meaning ?? 'accent', full.repeat(filled)) + paint('faint', empty.repeat(cells - filled));
    return clip(`  ${exactly(label, labels)}  ${bar}  ${figure}`, width);
  };
  return sections.flatMap(({ heading, bars = [], notes = [] }, index) => [
    ...(index > 0 ? [''] : []),
    ...(heading ? wrap(heading, width).map((line) => paint('strong', line)) : []),
    ...notes.flatMap((note) => wrap(note, width, heading ? '  ' : '')),
    ...bars.map(barLine),
  ]);
}
