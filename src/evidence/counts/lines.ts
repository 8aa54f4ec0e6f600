import { StringDecoder } from 'node:string_decoder';

/** A line, or a part of a long one. */
export interface Piece {
  text: string;
  startsLine: boolean;
  endsLine: boolean;
}

const PIECE_LENGTH = 2000;
const ESCAPE = String.raw`\x1b`;
/** Colours and the like, and the links that some runners put around a path. */
const SEQUENCES = new RegExp(
  String.raw`${ESCAPE}(?:\[[0-?]*[ -/]*[@-~]|\][^\x07${ESCAPE}]*(?:\x07|${ESCAPE}\\)|\(B)`,
  'g',
);

/** Cuts output into plain lines as it arrives. It holds one piece at most, however long a line is. */
export class LineSplitter {
  readonly #decoder = new StringDecoder('utf8');
  readonly #onPiece: (piece: Piece) => void;
  #pending = '';
  #startsLine = true;

  constructor(onPiece: (piece: Piece) => void) {
    this.#onPiece = onPiece;
  }

  write(chunk: Buffer): void {
    const lines = (this.#pending + this.#decoder.write(chunk)).split(/[\r\n]/);
    const unfinished = lines.pop() ?? '';
    for (const line of lines) this.#emit(this.#emitHead(line), true);
    this.#pending = this.#emitHead(unfinished);
  }

  end(): void {
    this.write(Buffer.from('\n'));
  }

  /** Returns the rest, which fits in one piece. */
  #emitHead(line: string): string {
    let start = 0;
    for (; line.length - start > PIECE_LENGTH; start += PIECE_LENGTH) {
      this.#emit(line.slice(start, start + PIECE_LENGTH), false);
    }
    return line.slice(start);
  }

  #emit(text: string, endsLine: boolean): void {
    if (text !== '')
      this.#onPiece({ text: text.replace(SEQUENCES, ''), startsLine: this.#startsLine, endsLine });
    this.#startsLine = endsLine;
  }
}
