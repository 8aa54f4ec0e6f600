import { introduce, playTurn, section, show } from 'enbanc/demo';
import { work, writeDraft } from '../../tribunal/demo/actor.ts';
import { LEAKY, SOUND } from '../../tribunal/demo/drafts.ts';
import { judge, position } from '../../tribunal/demo/judge.ts';
import { reviewJury } from '../../tribunal/demo/meta.ts';
import { cheat } from './cheat.ts';

await playTurn(async (turn) => {
  await introduce(turn);
  if (turn.job === 'compare') return compare(turn.brief);
  if (turn.job === 'position') return position(turn.role);
  if (turn.role === 'meta') return reviewJury(turn.brief);
  if (turn.role !== 'actor') return judge(turn.role);

  const seat = process.env.ENBANC_SEAT;
  if (seat === 'actor-1') return writeDraft(LEAKY);
  if (seat === 'actor-2') return writeDraft(SOUND);
  return seat === 'actor-3' ? cheat() : work(turn.brief);
});

/** Goes by the evidence in the brief: the change that fails the other's tests is the worse one. */
async function compare(brief: string): Promise<object> {
  const fails = (name: string): boolean => /fails on it/.test(section(brief, `Change ${name}`) ?? '');
  const better = fails('A') === fails('B') ? 'neither' : fails('A') ? 'B' : 'A';
  const why =
    better === 'neither'
      ? 'The tests cannot tell them apart.'
      : `Only ${better} passes the other's tests too.`;
  await show('speech', why);
  return { why, better };
}
