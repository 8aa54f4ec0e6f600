import { introduce, playTurn } from 'enbanc/demo';
import { design, implement } from './generator.ts';
import { arbitrate, discriminate, position } from './reviewers.ts';

await playTurn(async (turn) => {
  await introduce(turn);
  if (turn.job === 'position') return position(turn);
  if (turn.job === 'design') return design(turn.brief);
  if (turn.job === 'implement') return implement(turn.brief);
  return turn.role === 'discriminator' ? discriminate(turn) : arbitrate(turn);
});
