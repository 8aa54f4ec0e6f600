import { Box } from 'ink';
import type { ReactNode } from 'react';
import { Page } from '../../components/page.tsx';
import { Column, useRoom } from '../../components/room.tsx';
import { Text } from '../../components/text.tsx';
import { ViewFrame } from '../../components/view-frame.tsx';
import { getPlayback } from '../../state/run.ts';
import { useUi } from '../../state/ui.ts';
import { glyph } from '../../style/tone.ts';

const KEY_WIDTH = 13;
const NARROWEST_COLUMN = 70;
const GROUPS_ON_THE_LEFT = 4;

type Entry = [keys: string, text: string];

const MOUSE: Entry[] = [
  ['click', 'Choose a pane, a turn, a file or a line; on the scores, open the inspector'],
  ['wheel, drag', 'Scroll; copy from a pane. With Shift, your terminal selects as usual'],
];
const SIGNS: Entry[] = [
  [`${glyph.working} ${glyph.heartbeat} 3s`, 'At work; its last sign of life was 3 seconds ago'],
  [glyph.quiet, 'Quiet for a while, or waiting out a rate limit'],
  [glyph.warning, 'Stalled, blocked or without a result. That is never a verdict'],
  [`${glyph.pass} ${glyph.fail}`, 'Done or passed; failed, or under its floor'],
];

export function Help(): ReactNode {
  return (
    <ViewFrame>
      <Groups />
    </ViewFrame>
  );
}

function Groups(): ReactNode {
  const { cols } = useRoom();
  const keymap = useUi((ui) => ui.keymap);
  const actions = keymap.groups();
  const names = new Set([getPlayback() ? 'Replay' : 'Run', ...actions.keys()]);
  names.delete(getPlayback() ? 'Run' : 'Replay');
  const entryOf = (action: string): Entry => [keymap.labels(action).join(' '), keymap.bindingOf(action).help];
  const groups = [
    ...[...names].map((name) => (
      <Group key={name} name={name} entries={actions.get(name)?.map(entryOf) ?? []} />
    )),
    <Group key="Mouse" name="Mouse" entries={MOUSE} />,
    <Group key="Signs" name="Signs" entries={SIGNS} />,
  ];
  if (cols < 2 * NARROWEST_COLUMN) return <Page gap={1}>{groups}</Page>;

  const width = Math.floor(cols / 2) - 2;
  return (
    <Page>
      <Box columnGap={4}>
        <Column width={width} gap={1}>
          {groups.slice(0, GROUPS_ON_THE_LEFT)}
        </Column>
        <Column width={width} gap={1}>
          {groups.slice(GROUPS_ON_THE_LEFT)}
        </Column>
      </Box>
    </Page>
  );
}

function Group({ name, entries }: { name: string; entries: Entry[] }): ReactNode {
  return (
    <Column>
      <Text bold>{name}</Text>
      {entries.map(([keys, text]) => (
        <Text
          key={text}
          lead={
            <Text tone="accent" width={KEY_WIDTH}>
              {keys}
            </Text>
          }
        >
          {text}
        </Text>
      ))}
    </Column>
  );
}
