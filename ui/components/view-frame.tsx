import { createContext, type ReactNode, use } from 'react';
import { mountedReader } from '../state/mounted.ts';
import type { ToneName } from '../style/tone.ts';
import { Frame } from './frame.tsx';
import { useRoom } from './room.tsx';
import { Live, Text } from './text.tsx';

/** The title in the record of the view that is open. */
export const ViewTitle = createContext('');

interface ViewFrameProps {
  /** They follow the view's title. */
  details?: (string | false | undefined)[];
  tone?: ToneName;
  children: ReactNode;
}

/** The border of a view, with its title and how far it has scrolled. */
export function ViewFrame({ details = [], tone = 'accent', children }: ViewFrameProps): ReactNode {
  const { cols, rows } = useRoom();
  const title = [use(ViewTitle), ...details].filter(Boolean).join(' · ');
  return (
    <Frame
      width={cols}
      height={rows}
      tone={tone}
      title={<Text bold>{title}</Text>}
      note={<Live>{() => mountedReader()?.position()}</Live>}
    >
      {children}
    </Frame>
  );
}
