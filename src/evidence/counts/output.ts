import { JunitParser } from './junit.ts';
import type { Piece } from './lines.ts';
import { Prefixes, type Source } from './prefixes.ts';
import type { Reader, ReaderContext } from './reader.ts';
import { cargoReader, nextestReader } from './readers/cargo.ts';
import { goReader } from './readers/go.ts';
import { jestReader } from './readers/jest.ts';
import { mochaReader } from './readers/mocha.ts';
import { nodeTestReader } from './readers/node-test.ts';
import { pytestReader } from './readers/pytest.ts';
import { tapReader } from './readers/tap.ts';
import { unittestReader } from './readers/unittest.ts';
import { vitestReader } from './readers/vitest.ts';
import { fullName, Tally } from './tally.ts';

const READERS = [
  nodeTestReader,
  tapReader,
  jestReader,
  vitestReader,
  mochaReader,
  pytestReader,
  unittestReader,
  goReader,
  cargoReader,
  nextestReader,
];

/** For the outputs at each depth of prefixes, as when concurrently runs turbo. */
const MAX_SOURCES = [128, 8];
const XML_START = /^\s*(?:<\?xml[^>]*>\s*)?<testsuites?(?:[\s>/]|$)/;

/** Shows one program's lines to every reader. Lines behind a prefix are another program's, with readers of its own. */
export class Output {
  readonly #context: ReaderContext;
  readonly #depth: number;
  readonly #prefixes = new Prefixes();
  /** The one that has been silent the longest comes first. */
  readonly #sources = new Map<string, Output>();
  #readers: Reader[] | undefined;
  #xml: JunitParser | undefined;
  /** Where the rest of a long line goes. */
  #continued: Output | undefined;

  constructor(context: ReaderContext, depth = 0) {
    this.#context = context;
    this.#depth = depth;
  }

  read(piece: Piece): void {
    if (!piece.startsLine) {
      if (this.#continued) this.#continued.read(piece);
      else this.#readXml(piece);
      return;
    }
    const mayHavePrefix = !this.#xml && this.#depth < MAX_SOURCES.length;
    const source = mayHavePrefix ? this.#prefixes.sourceOf(piece.text) : undefined;
    this.#continued = source && this.#outputOf(source);
    if (source) this.#continued?.read({ ...piece, text: piece.text.slice(source.prefix.length + 1) });
    else this.#readOwn(piece);
  }

  end(): void {
    for (const reader of this.#readers ?? []) reader.end?.();
    for (const output of this.#sources.values()) output.end();
  }

  #readOwn(piece: Piece): void {
    const { place, report } = this.#context;
    const line = piece.text.trimEnd();
    if (line === '') return;
    if (XML_START.test(line)) this.#xml ??= new JunitParser(place, (tally) => report('JUnit XML', tally));
    this.#readXml(piece);
    this.#readers ??= READERS.map((makeReader) => makeReader(this.#context));
    for (const reader of this.#readers) reader.read(line);
  }

  #readXml({ text, endsLine }: Piece): void {
    this.#xml?.write(endsLine ? `${text}\n` : text);
    if (endsLine && this.#xml?.isOver) this.#xml = undefined;
  }

  #outputOf(source: Source): Output {
    const output = this.#sources.get(source.prefix) ?? new Output(this.#contextOf(source), this.#depth + 1);
    this.#sources.delete(source.prefix);
    for (const [prefix, silent] of this.#sources) {
      if (this.#sources.size < (MAX_SOURCES[this.#depth] ?? 0)) break;
      silent.end();
      this.#sources.delete(prefix);
    }
    this.#sources.set(source.prefix, output);
    return output;
  }

  #contextOf({ folder, label }: Source): ReaderContext {
    const { command, place: outer, report } = this.#context;
    const place = folder ? outer.within(folder) : outer;
    // Two packages may each have a test of the same name.
    const labelled = (name: string): string =>
      folder && name.startsWith(`${place.folder}/`) ? name : fullName(label, name);
    return {
      command,
      place,
      report(runner, tally) {
        const renamed = new Tally();
        renamed.add(tally, labelled);
        report(runner, renamed);
      },
    };
  }
}
