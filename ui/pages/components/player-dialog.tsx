import { type ReactNode, useState } from 'react';
import type { Player } from '../../../src/engine/vocabulary.ts';
import type { Lineup } from '../../../src/host/launch/lineup.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { PromptDialog } from './form-dialog.tsx';
import { PickerDialog, type PickerItem, type Refusable } from './picker.tsx';

/** The role that a player is being chosen for. `default` stands for all. */
export interface Vacancy {
  role: string;
  /** Who plays now. Null when the roles in question differ. */
  current: Player | null;
}

/** A picker's items for each role, and for all at once. */
export function roleItems(
  roles: (Player & { role: string })[],
  labels: string[],
  choose: (vacancy: Vacancy) => void,
): PickerItem[] {
  const shared = roles.find((one) =>
    roles.every(({ agent, model }) => agent === one.agent && model === one.model),
  );
  return [
    ...roles.map((current, index) => ({
      label: labels[index] ?? '',
      choose: () => choose({ role: current.role, current }),
    })),
    {
      key: 'a',
      label: 'One for all roles…',
      choose: () => choose({ role: 'default', current: shared ?? null }),
    },
  ];
}

interface PlayerDialogProps extends Vacancy, Refusable {
  agents: Lineup['agents'];
  onChoose(player: Player): void;
  onCancel(): void;
}

/** Asks for an agent, and then for its model. */
export function PlayerDialog({ role, current, agents, onChoose, ...dialog }: PlayerDialogProps): ReactNode {
  const [agent, setAgent] = useState<Lineup['agents'][number] | null>(null);
  const [isTyping, setTyping] = useState(false);
  const whom = role === 'default' ? 'all roles' : role;

  if (!agent) {
    const initial = agents.findIndex(({ name }) => name === current?.agent);
    const items = agents.map((each, index) => ({
      label: labelled(each.name, index === initial),
      choose: () => setAgent(each),
    }));
    return <PickerDialog {...dialog} title={`Agent for ${whom}`} items={items} initial={initial} />;
  }

  const title = `Model of ${agent.name} for ${whom}`;
  const settle = (model: string | null): void => onChoose({ agent: agent.name, model });
  if (isTyping) {
    const intro = `The name as ${agent.name} takes it.`;
    return (
      <PromptDialog {...dialog} title={title} intro={intro} onSubmit={(model) => settle(oneLine(model))} />
    );
  }
  // The current model comes first, so that Enter keeps it.
  const inUse = current?.agent === agent.name ? [current.model] : [];
  const items = [...new Set([...inUse, null, ...agent.models])].map((model) => ({
    label: labelled(model ?? 'Its default', inUse.includes(model)),
    choose: () => settle(model),
  }));
  const typed = { key: 't', label: 'Type a name…', choose: () => setTyping(true) };
  return <PickerDialog {...dialog} title={title} items={[...items, typed]} />;
}

export function labelled(name: string, isCurrent: boolean): string {
  return isCurrent ? `${name} (current)` : name;
}
