import { EventEmitter } from 'node:events';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { Channel, replySchema } from '../../src/host/wire.ts';
import { anyChunking, anyLine } from '../support/pieces.ts';

function bytesOf(items) {
  const frames = [];
  const socket = Object.assign(new EventEmitter(), { writable: true, write: (frame) => frames.push(frame) });
  const channel = new Channel(socket, z.never());
  for (const item of items) {
    if (Buffer.isBuffer(item)) channel.sendBytes(item);
    else channel.send(item);
  }
  return Buffer.concat(frames);
}

function received(chunks) {
  const items = [];
  const channel = new Channel(new EventEmitter(), replySchema);
  channel.onMessage = (message) => items.push(message);
  channel.onBytes = (bytes) => items.push(bytes);
  channel.onUnknown = () => items.push({ type: 'novel' });
  for (const chunk of chunks) channel.socket.emit('data', chunk);
  return items;
}

const anyItems = fc.array(
  fc.oneof(
    anyLine.map((text) => ({ type: 'copy', text })),
    fc.uint8Array({ maxLength: 300, size: 'max' }).map((bytes) => Buffer.from(bytes)),
    fc.constant({ type: 'novel' }),
  ),
);

test('messages and bytes arrive in order however they are cut, and an unknown message costs no other', () => {
  fc.assert(
    fc.property(anyItems, anyChunking, (items, cut) => {
      expect(received(cut(bytesOf(items)))).toEqual(items);
    }),
  );
});

test('a connection that breaks off delivers its whole frames, and no part of the next', () => {
  fc.assert(
    fc.property(anyItems, fc.nat(), (items, place) => {
      const bytes = bytesOf(items);
      const length = place % (bytes.length + 1);
      const whole = items.filter((_, index) => bytesOf(items.slice(0, index + 1)).length <= length);
      expect(received([bytes.subarray(0, length)])).toEqual(whole);
    }),
  );
});
