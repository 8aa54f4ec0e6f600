import type { ReactNode } from 'react';
import { oneLine, plain } from '../../../src/reports/plain.ts';
import { Line } from '../../components/line.tsx';
import { Menu } from '../../components/menu.tsx';
import { Popup } from '../../components/popup.tsx';
import { useRoom } from '../../components/room.tsx';
import { Text } from '../../components/text.tsx';
import { TextField } from '../../components/text-field.tsx';
import type { Dialog } from '../../state/dialog-kinds.ts';
import { useUi } from '../../state/ui.ts';
import { glyph } from '../../style/tone.ts';

const WIDEST = 76;
const MOST_FIELD_ROWS = 8;
const MOST_WARNING_ROWS = 4;

export function DialogBox(): ReactNode {
  const dialog = useUi((ui) => ui.dialog);
  if (!dialog) return null;
  return (
    <Popup
      title={oneLine(dialog.content.title)}
      widest={WIDEST}
      tone={warningOf(dialog) ? 'attention' : 'accent'}
      heavy
    >
      <Inside dialog={dialog} />
    </Popup>
  );
}

/** When it is too tall, the part being worked on stays and the introduction goes. */
function Inside({ dialog }: { dialog: Dialog }): ReactNode {
  const { rows } = useRoom();
  const { intro } = dialog.content;
  const warning = warningOf(dialog);
  const warningRows = warning ? Math.min(MOST_WARNING_ROWS, Math.floor(rows / 3)) : 0;
  const room = rows - (warning ? warningRows + 1 : 0);
  const wanted =
    dialog.kind === 'menu' ? dialog.content.items.length : Math.min(MOST_FIELD_ROWS, Math.ceil(room / 2));
  const controlRows = Math.min(room, wanted);
  const introRows = room - controlRows - 1;
  return (
    <>
      {warning && (
        <>
          <Text tone="attention" lead={<Text tone="attention">{glyph.warning} </Text>} maxRows={warningRows}>
            {oneLine(warning)}
          </Text>
          <Line />
        </>
      )}
      {intro && introRows > 0 && (
        <>
          <Text wrap maxRows={introRows}>
            {plain(intro)}
          </Text>
          <Line />
        </>
      )}
      {dialog.kind === 'menu' ? (
        <Menu
          items={dialog.content.items}
          selected={dialog.selected}
          maxRows={controlRows}
          isOff={dialog.obstacle !== null}
        />
      ) : (
        <TextField field={dialog.field} maxRows={controlRows} />
      )}
    </>
  );
}

function warningOf({ kind, obstacle, news }: Dialog): string | null {
  return obstacle && kind === 'prompt'
    ? `${obstacle} Nothing is sent. Ctrl+Y brings your text into the next dialog.`
    : (obstacle ?? news);
}
