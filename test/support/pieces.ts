import fc from 'fast-check';

/** A way to cut bytes into chunks, as a pipe or a socket might. */
export const anyChunking = fc.array(fc.nat(), { maxLength: 30 }).map((places) => (bytes) => {
  const cuts = places.map((place) => place % (bytes.length + 1)).sort((one, other) => one - other);
  return [0, ...cuts].map((start, index) => bytes.subarray(start, cuts[index]));
});

/** Text with characters of every width, and no line break. */
export const anyLine = fc.string({ unit: 'grapheme' }).map((text) => text.replaceAll(/[\r\n]/g, ''));

/** Text made of a grammar's own pieces, which gets further into a reader than noise does. */
export function anyMixture(...pieces) {
  const piece = fc.oneof({ arbitrary: fc.constantFrom('\n', ' ', ...pieces), weight: 5 }, anyLine);
  return fc.array(piece, { maxLength: 30, size: 'max' }).map((parts) => parts.join(''));
}
