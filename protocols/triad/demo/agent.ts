import { introduce, playTurn } from 'enbanc/demo';
import { close, result, verify } from './reviewer.ts';
import { work } from './worker.ts';

await playTurn(async (turn) => {
  await introduce(turn);
  if (turn.role === 'worker') return work(turn);
  if (turn.job === 'verify') return verify();
  return turn.job === 'result' ? result() : close();
});
