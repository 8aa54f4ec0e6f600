import { type ReactNode, useState } from 'react';
import { formatLimit, parseCount, parseDuration, parseUsd } from '../../../src/base/quantities.ts';
import { agentLabel } from '../../../src/engine/controls/command.ts';
import type { Caps } from '../../../src/engine/plan.ts';
import { EXTERNAL_AGENT } from '../../../src/engine/service.ts';
import {
  type Choices,
  withChecks,
  withJury,
  withPlayer,
  workingProtocol,
} from '../../../src/host/launch/choices.ts';
import { agentsOnOffer } from '../../../src/host/launch/lineup.ts';
import type { Proposal } from '../../../src/host/launch/plan-editor.ts';
import { columns } from '../../../src/reports/columns.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { FormDialog, PromptDialog } from '../components/form-dialog.tsx';
import { PickerDialog, type Refusable } from '../components/picker.tsx';
import { labelled, PlayerDialog, roleItems, type Vacancy } from '../components/player-dialog.tsx';

export interface EditProps extends Refusable {
  proposal: Proposal;
  protocols: { name: string; summary: string }[];
  /** Has the run planned again. The dialog stays open if that is refused. */
  onEdit(choices: Choices): void;
  onCancel(): void;
}

export function RolesDialog({ proposal: { plan, choices }, onEdit, ...dialog }: EditProps): ReactNode {
  const [vacancy, setVacancy] = useState<Vacancy | null>(null);
  if (vacancy) {
    return (
      <PlayerDialog
        {...dialog}
        {...vacancy}
        agents={[
          ...agentsOnOffer(plan),
          ...(plan.seatsExternals ? [{ name: EXTERNAL_AGENT, models: [] }] : []),
        ]}
        onChoose={(player) => onEdit(withPlayer(choices, vacancy.role, player))}
      />
    );
  }
  const labels = columns(plan.seats.map((seat) => [seat.role, oneLine(agentLabel(seat))]));
  return <PickerDialog {...dialog} title="Who plays" items={roleItems(plan.seats, labels, setVacancy)} />;
}

export function JuryDialog({ proposal: { plan, choices }, onEdit, ...dialog }: EditProps): ReactNode {
  const [isTyping, setTyping] = useState(false);
  const { jury } = plan;
  if (!jury) return null;
  const seat = (members: string[]): void => onEdit(withJury(choices, jury, members));
  const add = (name: string): void => seat([...jury.members, name]);
  if (isTyping) {
    const intro = 'The name of its role. Its table in the config, [roles.NAME], can give it a focus.';
    return (
      <PromptDialog {...dialog} title="Add a judge" intro={intro} onSubmit={(name) => add(oneLine(name))} />
    );
  }
  const items = [
    ...jury.kinds.map((name) => ({ label: `Add ${name}`, choose: () => add(name) })),
    ...jury.members.map((name, index) => ({
      label: `Remove ${jury.roles[index] ?? name}`,
      choose: () => seat(jury.members.toSpliced(index, 1)),
    })),
    { key: 't', label: 'Add one by name…', choose: () => setTyping(true) },
  ];
  return <PickerDialog {...dialog} title={`Jury: ${jury.roles.join(', ')}`} items={items} />;
}

export function ProtocolDialog({
  proposal: { protocol, choices },
  protocols,
  onEdit,
  ...dialog
}: EditProps): ReactNode {
  const initial = protocols.findIndex(({ name }) => name === protocol);
  const labels = columns(
    protocols.map(({ name, summary }, index) => [labelled(name, index === initial), summary]),
  );
  const items = protocols.map(({ name }, index) => ({
    label: labels[index] ?? name,
    choose: () => onEdit({ ...choices, protocol: name }),
  }));
  return <PickerDialog {...dialog} title="Protocol" items={items} initial={initial} />;
}

export function ChecksDialog({ proposal: { plan, choices }, onEdit, ...dialog }: EditProps): ReactNode {
  return (
    <FormDialog
      {...dialog}
      title="Checks"
      intro="Shell lines that must pass before any work is accepted. To remove one, empty it with Ctrl+U."
      values={plan.checks}
      grows
      onSubmit={(lines) => onEdit(withChecks(choices, plan, lines.filter(Boolean)))}
    />
  );
}

const LIMITS = [
  {
    cap: 'maxIterations',
    label: 'Iterations',
    write: String,
    read: parseCount,
    wants: 'a whole number from 1, such as 3',
  },
  { cap: 'budgetUsd', label: 'Budget, $', write: String, read: parseUsd, wants: 'an amount, such as 20' },
  {
    cap: 'totalMs',
    label: 'Time',
    write: formatLimit,
    read: parseDuration,
    wants: 'a duration, such as 90m',
  },
] as const;

export function LimitsDialog({ proposal: { plan, choices }, onEdit, ...dialog }: EditProps): ReactNode {
  const [mistake, setMistake] = useState<string | null>(null);
  const values = LIMITS.map(({ cap, write }) => {
    const value = choices.caps?.[cap] ?? { ...plan.caps, maxIterations: workingProtocol(plan).cap }[cap];
    return value === null ? '' : write(value);
  });
  const submit = (texts: string[]): void => {
    const caps: Partial<Caps> = { ...choices.caps };
    for (const [index, { cap, label, read, wants }] of LIMITS.entries()) {
      const text = texts[index] ?? '';
      if (text === values[index]) continue;
      caps[cap] = read(text);
      if (text !== '' && caps[cap] === null) {
        setMistake(`${label}: "${oneLine(text, 40)}" is not ${wants}.`);
        return;
      }
    }
    setMistake(null);
    onEdit({ ...choices, caps });
  };
  return (
    <FormDialog
      {...dialog}
      title="Limits"
      intro="No turn starts once one is reached. An empty budget or time is no limit, and empty iterations are as the protocol or the config sets them."
      labels={LIMITS.map(({ label }) => label)}
      values={values}
      problem={mistake ?? dialog.problem}
      onSubmit={submit}
    />
  );
}
