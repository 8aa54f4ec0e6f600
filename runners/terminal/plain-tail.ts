const CAPACITY = 1024 * 1024;
const [TAB, LINE_FEED, RETURN, ESCAPE] = [0x09, 0x0a, 0x0d, 0x1b];
/** In UTF-8 it begins the controls from U+0080 to U+009F, among other characters. */
const BEFORE_C1 = 0xc2;
const RESETS = ['\x1b[0m', '\x1b[m'];
const STYLE = new RegExp(`${'\x1b'}\\[[\\d:;]*m`, 'g');

/** What the last bytes have begun. */
type Pending = 'nothing' | 'return' | 'escape' | 'parameters' | 'c1';

/**
 * The end of a stretch of plain output: text, styles, erasing within a line, and line ends with a carriage return.
 * Such output asks nothing and sets no mode, and a line of it leaves nothing behind but a style once it has
 * scrolled away. So a terminal may be given only its last lines.
 */
export class PlainTail {
  readonly #buffer = Buffer.allocUnsafeSlow(CAPACITY);
  #pending: Pending = 'nothing';
  #length = 0;

  get length(): number {
    return this.#length;
  }

  hasRoomFor(output: Uint8Array): boolean {
    return this.#length + output.length <= CAPACITY;
  }

  /** Takes nothing, and returns false, when the output is not plain or does not fit. */
  add(output: Uint8Array): boolean {
    const pending = this.hasRoomFor(output) ? scan(output, this.#pending) : null;
    if (pending === null) return false;
    this.#pending = pending;
    this.#buffer.set(output, this.#length);
    this.#length += output.length;
    return true;
  }

  /** It is good until the tail next changes. */
  from(offset: number): Uint8Array {
    return this.#buffer.subarray(offset, this.#length);
  }

  /** Where the last so many whole lines begin. Null when the tail has no more than those. */
  startOfLast(lines: number): number | null {
    let end = this.#length;
    for (let count = 0; count <= lines; count++) {
      end = end > 0 ? this.#buffer.lastIndexOf(LINE_FEED, end - 1) : -1;
      if (end === -1) return null;
    }
    return end + 1;
  }

  /** Sequences that leave the same style as all before a line's start. Of equal ones, only the last has a say. */
  stylesBefore(offset: number): string {
    const before = this.#buffer.subarray(0, offset);
    let start = 0;
    for (const reset of RESETS) start += Math.max(0, before.subarray(start).lastIndexOf(reset));
    const styles = before.toString('latin1', start).match(STYLE) ?? [];
    return [...new Set(styles.reverse())].reverse().join('');
  }

  dropBefore(offset: number): void {
    this.#buffer.copyWithin(0, offset, this.#length);
    this.#length -= offset;
  }
}

/** What is pending after the output, or null when it is not plain. */
function scan(output: Uint8Array, before: Pending): Pending | null {
  let pending = before;
  for (let index = 0; index < output.length; index++) {
    const byte = output[index] as number;
    if (pending === 'parameters') {
      // Digits, ":" and ";" go on. "m" ends a style, and "K" an erasure.
      if (byte === 0x6d || byte === 0x4b) pending = 'nothing';
      else if (byte < 0x30 || byte > 0x3b) return null;
    } else if (pending === 'escape') {
      if (byte !== 0x5b) return null;
      pending = 'parameters';
    } else if (byte >= 0x20 && byte < 0x7f) pending = 'nothing';
    else if (byte === ESCAPE) pending = 'escape';
    else if (byte === RETURN) pending = 'return';
    else if (byte === TAB || (byte === LINE_FEED && pending === 'return')) pending = 'nothing';
    else if (byte < 0x80 || (pending === 'c1' && byte < 0xa0)) return null;
    else pending = byte === BEFORE_C1 ? 'c1' : 'nothing';
  }
  return pending;
}
