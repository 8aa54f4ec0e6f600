import type { ReactNode } from 'react';
import { oneLine } from '../../src/reports/plain.ts';
import { Pointer } from '../components/signs.tsx';
import { styled, Text } from '../components/text.tsx';
import { look } from '../style/appearance.ts';
import { glyph, onBackground, tone } from '../style/tone.ts';
import { exactly, spread } from '../style/width.ts';
import type { DiffDocument, DiffLine } from './document.ts';
import type { Token } from './highlight.ts';
import type { FilePatch } from './patch.ts';
import { type Row, type RowLayout, textOf } from './rows.ts';

interface DiffRowProps {
  document: DiffDocument;
  layout: RowLayout;
  row: Row;
  isCursor: boolean;
  waivers: ReadonlyMap<string, unknown>;
}

type PropsOf<Kind> = DiffRowProps & { line: DiffLine & { kind: Kind } };

/** One row of a diff: a file's name, a gap, code, or a finding. */
export function DiffRow(props: DiffRowProps): ReactNode {
  const { document, layout, row, isCursor } = props;
  const line = document.lines[row.line] as DiffLine;
  return (
    <>
      <Pointer isOn={isCursor && row.from === 0} />
      {line.kind === 'file' && <FileHeading file={line.file} width={layout.width - 1} />}
      {line.kind === 'gap' && (
        <Text tone="faint">{`${'…'.padStart(layout.digits + 1)}  ${line.heading}`}</Text>
      )}
      {line.kind === 'finding' && <FindingRow {...props} line={line} />}
      {line.kind === 'code' && <CodeRow {...props} line={line} />}
    </>
  );
}

/** `+12 -3`. */
export function ChangeSize({ added, removed }: Pick<FilePatch, 'added' | 'removed'>): ReactNode {
  return (
    <>
      {added > 0 && <Text tone="good">+{added}</Text>}
      {added > 0 && removed > 0 && ' '}
      {removed > 0 && <Text tone="bad">-{removed}</Text>}
    </>
  );
}

function FileHeading({ file, width }: { file: FilePatch; width: number }): ReactNode {
  const remarks = file.remarks.length > 0 ? ` ${tone.faint(oneLine(file.remarks.join(', ')))}` : '';
  const size = styled(<ChangeSize {...file} />);
  return spread(
    `${tone.strong(oneLine(file.path))}${remarks} `,
    size && ` ${size}`,
    width,
    tone.faint(glyph.box.horizontal),
  );
}

function FindingRow({ line, row, layout, waivers }: PropsOf<'finding'>): ReactNode {
  const { id, blocking } = line.finding;
  const isWaived = waivers.has(id);
  const sign = isWaived ? '-' : blocking ? glyph.fail : glyph.warning;
  return (
    <>
      <Text width={layout.digits + 2} />
      <Text tone={isWaived ? 'faint' : blocking ? 'bad' : 'attention'}>
        {glyph.heavyBox.vertical} {row.from === 0 ? sign : ' '} {textOf(line).slice(row.from, row.to)}
      </Text>
    </>
  );
}

function CodeRow(props: PropsOf<'code'>): ReactNode {
  const {
    line: { code },
    row,
    layout,
    isCursor,
  } = props;
  return (
    <>
      <Text tone={isCursor ? 'inverse' : 'faint'}>
        <Text width={layout.digits + 1} align="right">
          {row.from === 0 && (code.sign === '-' ? code.oldNumber : code.number)}
        </Text>
      </Text>{' '}
      <Code {...props} />
    </>
  );
}

function Code({ document, line: { code, block, file }, row, layout }: PropsOf<'code'>): ReactNode {
  const tokens = cut(document.highlight(file.path, code, block), row);
  const highlighted = tokens.map((token) => tone[token.tone](token.text)).join('');
  if (code.sign === ' ') return ` ${highlighted}`;
  const color = code.sign === '+' ? tone.good : tone.bad;
  const tint = look().palette[code.sign === '+' ? 'added' : 'removed'];
  if (tint !== null)
    return onBackground(tint)(exactly(color(code.sign) + highlighted, layout.width - layout.digits - 3));
  // With no tint behind it, a removed line that kept its colours would read as code that is there.
  return (
    tone.strong(color(code.sign)) +
    (code.sign === '+' ? highlighted : color(code.text.slice(row.from, row.to)))
  );
}

function cut(tokens: Token[], { from, to }: Row): Token[] {
  let start = 0;
  return tokens.flatMap((token) => {
    const text = token.text.slice(Math.max(0, from - start), Math.max(0, to - start));
    start += token.text.length;
    return text === '' ? [] : { ...token, text };
  });
}
