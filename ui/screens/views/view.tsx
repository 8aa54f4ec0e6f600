import type { ReactNode } from 'react';
import type { Cockpit } from '../../cockpit/cockpit.ts';
import { bodySize } from '../../cockpit/layout.ts';
import type { View } from '../../store.ts';
import { tone } from '../../style/tone.ts';
import { Frame, Lines } from '../frame.tsx';
import { viewContent } from './content.ts';

export function ViewFrame({ cockpit, view }: { cockpit: Cockpit; view: View }): ReactNode {
  const size = bodySize(cockpit.ui.size);
  const { title, lines, style = tone.none, pinned = [], room } = viewContent(cockpit, view);
  const first = Math.max(0, Math.min(view.scroll, lines.length - room));
  const shown = lines.slice(first, first + room).map((line) => style(line));
  const position =
    lines.length > room ? `${first + 1}-${first + shown.length} of ${lines.length} · PgUp PgDn` : '';
  return (
    <Frame
      size={size}
      title={tone.strong(title)}
      note={position}
      color={view.kind === 'inbox' ? tone.attention : tone.accent}
    >
      <Lines lines={[...shown, ...pinned].map((line) => ` ${line}`)} width={size.cols - 2} />
    </Frame>
  );
}
