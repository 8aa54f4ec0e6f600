import { introduce, playTurn } from 'enbanc/demo';
import { work } from './actor.ts';
import { judge, position } from './judge.ts';
import { reviewJury } from './meta.ts';

await playTurn(async (turn) => {
  await introduce(turn);
  if (turn.job === 'position') return position(turn.role);
  if (turn.role === 'actor') return work(turn.brief);
  if (turn.role === 'meta') return reviewJury(turn.brief);
  return judge(turn.role);
});
