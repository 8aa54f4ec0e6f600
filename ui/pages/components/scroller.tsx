import { Box, type DOMElement, measureElement } from 'ink';
import { type ReactNode, useLayoutEffect, useRef, useState } from 'react';
import { Foot } from './page.tsx';
import { Line, Toned } from './text.tsx';
import { useKeys } from './use-keys.ts';

/** A page's body that scrolls with the arrows, PgUp, PgDn, Home and End. */
export function Scroller({
  isActive = true,
  children,
}: {
  isActive?: boolean;
  children: ReactNode;
}): ReactNode {
  const frame = useRef<DOMElement>(null);
  const content = useRef<DOMElement>(null);
  const [room, setRoom] = useState(0);
  const [height, setHeight] = useState(0);
  const [wanted, setWanted] = useState(0);
  useLayoutEffect(() => {
    if (frame.current) setRoom(measureElement(frame.current).height);
    if (content.current) setHeight(measureElement(content.current).height);
  });

  const last = Math.max(0, height - room);
  const top = Math.max(0, Math.min(wanted, last));
  const page = Math.max(1, room - 2);
  const tops = { up: top - 1, down: top + 1, pageup: top - page, pagedown: top + page, home: 0, end: last };
  useKeys(
    Object.fromEntries(Object.entries(tops).map(([key, row]) => [key, () => setWanted(row)])),
    isActive,
  );

  return (
    <Box ref={frame} flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
      <Box flexDirection="column" flexGrow={1} flexBasis={0} overflowY="hidden">
        <Box ref={content} flexDirection="column" flexShrink={0} marginTop={-top} paddingX={1}>
          {children}
        </Box>
      </Box>
      {top < last && isActive && (
        <Foot>
          <Line>
            <Toned as="attention">↓ more</Toned>
          </Line>
        </Foot>
      )}
    </Box>
  );
}
