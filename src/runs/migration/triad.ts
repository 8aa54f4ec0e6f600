import type { Renaming } from './renaming.ts';

/** The steps that have another name now. The others kept theirs, and their round's number before it. */
const NAMES: Record<string, string | undefined> = {
  'inline-tests/stray-write': 'ask:stray-write',
  'inline-tests/undone': 'undo',
  'buried-snapshot': 'ask:buried-snapshot',
  unsettled: 'ask:unsettled',
  'human-gate': 'ask:human-gate',
  finish: 'finish',
};

/** The human gate was named by its cycle, and `finish` by nothing. Both now belong to the cycle's last round. */
export const triad: Renaming =
  () =>
  ({ key, iteration }) => {
    // The step `names` reads the date itself.
    if (/^protocol\/\d+\/date$/.test(key)) return null;
    const name = NAMES[/^own\/(?:(?:cycle-)?\d+\/)?(.*)$/.exec(key)?.[1] ?? ''];
    return name && `own/${iteration}/${name}`;
  };
