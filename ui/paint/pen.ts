import { cellStyle } from '../../src/host/screen.ts';
import type { Look } from '../style/appearance.ts';
import { colorCode, drawable } from '../style/reduce.ts';

/** A pane full of gradients must not grow the cache for ever. */
const MOST_STYLES = 4096;

/** Writes cells as one terminal can show them, in one theme. */
export class Pen {
  readonly look: Look;
  readonly #styles = new Map<string, string>();

  constructor(look: Look) {
    this.look = look;
  }

  /** The sequence that selects a cell's style. */
  style(foregroundWord: number, backgroundWord: number): string {
    const key = `${foregroundWord},${backgroundWord}`;
    if (this.#styles.size > MOST_STYLES) this.#styles.clear();
    const style = this.#styles.get(key) ?? this.#sequence(foregroundWord, backgroundWord);
    this.#styles.set(key, style);
    return style;
  }

  text(character: string, width: number): string {
    return drawable(this.look, character, width);
  }

  #sequence(foregroundWord: number, backgroundWord: number): string {
    const { attributes, foreground, background } = cellStyle(foregroundWord, backgroundWord);
    const colors = [
      colorCode(this.look, 'foreground', foreground),
      colorCode(this.look, 'background', background),
    ];
    return `\x1b[${[0, ...attributes, ...colors.filter(Boolean)].join(';')}m`;
  }
}
