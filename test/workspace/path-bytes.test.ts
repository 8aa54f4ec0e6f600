import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodePath, joinRecords, onDisk, splitRecords } from '../../src/workspace/git/path-bytes.ts';

// The second half of 💀 is also the escape of the byte 0x80.
const anyPiece = fc.oneof(
  fc.constantFrom('a', '/', 'é', '日', '💀', '\ufeff', '\ufffd'),
  fc.uint8Array({ min: 1 }),
);
const anyPath = fc
  .array(anyPiece)
  .map((pieces) => Buffer.concat([Buffer.from('a'), ...pieces.map((piece) => Buffer.from(piece))]));

test('any file name goes back to git and to the disk with the bytes that it came with', () => {
  fc.assert(
    fc.property(fc.array(anyPath), (paths) => {
      const output = Buffer.concat(paths.flatMap((path) => [path, Buffer.of(0)]));
      const records = splitRecords(output);

      expect(joinRecords(records)).toEqual(output);
      expect(records.map((record) => Buffer.from(onDisk('', record)).subarray(1))).toEqual(paths);
    }),
  );
});

test('a folder reads the same whatever lies below it', () => {
  fc.assert(
    fc.property(anyPath, anyPath, (folder, below) => {
      const path = Buffer.concat([folder, Buffer.from('/'), below]);
      expect(decodePath(path)).toBe(`${decodePath(folder)}/${decodePath(below)}`);
    }),
  );
});
