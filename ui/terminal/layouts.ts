const LETTERS = 'qwertyuiopasdfghjklzxcvbnm';

/** What a layout types, and what the same keys type on a US keyboard. */
const LAYOUTS: [typed: string, latin: string][] = [
  // Russian, and the letters in which Ukrainian and Belarusian differ.
  ['йцукенгшщзфывапролдячсмитьхъжэбюё', `${LETTERS}[];',.\``],
  ['ЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬХЪЖЭБЮЁ', `${LETTERS.toUpperCase()}{}:"<>~`],
  ['іїєґўІЇЄҐЎ№', `s]'\\oS}"|O#`],
  // Greek, whose Q key types a semicolon.
  ['ςερτυθιοπασδφγηξκλζχψωβνμ', LETTERS.slice(1)],
  ['ΕΡΤΥΘΙΟΠΑΣΔΦΓΗΞΚΛΖΧΨΩΒΝΜ', LETTERS.slice(2).toUpperCase()],
  // Hebrew, whose Q and W keys type punctuation, and whose capitals are Latin.
  ['קראטוןםפשדגכעיחלךזסבהנמצףתץ', `${LETTERS.slice(2)};,.`],
  // Arabic. Most of its keys type a vowel sign with Shift.
  ['ضصثقفغعهخحشسيبلاتنمئءؤرﻻىةجدكطوزظ؟', `${LETTERS}[];',./?`],
  ['\u064e\u064b\u064f\u064cﻹإ؛\u0650\u064dﻷأآ', 'QWERTYPASGHN'],
  ['٠١٢٣٤٥٦٧٨٩', '0123456789'],
  // Korean, in the two-set layout.
  ['ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ', `${LETTERS}QWERTOP`],
];

const BY_POSITION = new Map(
  LAYOUTS.flatMap(([typed, latin]) => [...typed].map((character, index) => [character, latin[index]])),
);

/**
 * What the key that typed a character types on a US keyboard, so that `в` acts as `d`. Any other text is returned
 * as it is. It is for keys that give commands: a text field and a pane get what was typed.
 */
export function latinKey(typed: string): string {
  return BY_POSITION.get(typed) ?? typed;
}
