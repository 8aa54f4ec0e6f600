import unicode11 from '@xterm/addon-unicode11';
import type xterm from '@xterm/headless';

const FIRST_PRINTABLE = 0x20;
const LAST_PRINTABLE = 0x7e;

/** Unicode 11's widths. They are asked for every character, so a short cut for ASCII saves a sixth of a flood's work. */
export const characterWidths: xterm.IUnicodeVersionProvider = withShortCut(addonProvider());

/** The addon hands its provider only to a terminal. */
function addonProvider(): xterm.IUnicodeVersionProvider {
  const registered: xterm.IUnicodeVersionProvider[] = [];
  const unicode = { register: (given: xterm.IUnicodeVersionProvider) => registered.push(given) };
  new unicode11.Unicode11Addon().activate({ unicode } as never);
  return registered[0] as xterm.IUnicodeVersionProvider;
}

function withShortCut(widths: xterm.IUnicodeVersionProvider): xterm.IUnicodeVersionProvider {
  const ascii = widths.charProperties(FIRST_PRINTABLE, 0);
  return {
    version: widths.version,
    wcwidth: (code) => widths.wcwidth(code),
    charProperties: (code, preceding) =>
      code >= FIRST_PRINTABLE && code <= LAST_PRINTABLE ? ascii : widths.charProperties(code, preceding),
  };
}
