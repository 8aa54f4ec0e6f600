import { type ReactNode, useState } from 'react';
import { errorMessage } from '../../../src/base/errors.ts';
import type { Assignments } from '../../../src/config/editing/assignments.ts';
import type { Player } from '../../../src/engine/vocabulary.ts';
import type { Lineup } from '../../../src/host/launch/lineup.ts';
import { columns } from '../../../src/reports/columns.ts';
import { oneLine } from '../../../src/reports/plain.ts';
import { Body, Hints, Page } from '../components/page.tsx';
import { Picker } from '../components/picker.tsx';
import { PlayerDialog, roleItems, type Vacancy } from '../components/player-dialog.tsx';
import { Line, type Outcome, OutcomeNote, Paragraph, Toned, Warning } from '../components/text.tsx';
import { useKeys } from '../components/use-keys.ts';
import { showPage } from '../show-page.tsx';
import { useSize } from '../terminal/context.ts';

const INTRO = 'Choose a role to change its agent and model. Each choice is saved at once.';
/** Where a picker's labels start. */
const LABEL_INDENT = ' '.repeat(5);
/** The heading, the hints, and some room for what a choice came to. */
const OTHER_ROWS = 9;
const HINTS = [
  { key: '↑↓', label: 'move' },
  { key: '⏎', label: 'change', rank: 1 },
  { key: 'q', label: 'leave', rank: 1 },
];

/** Lets the user recast the roles until they leave. `assign` saves a choice, or throws why not. */
export function chooseModels(first: Lineup, assign: (chosen: Assignments) => Lineup): Promise<void> {
  return showPage<void>((finish) => <Models first={first} assign={assign} onLeave={finish} />);
}

interface ModelsProps {
  first: Lineup;
  assign(chosen: Assignments): Lineup;
  onLeave(): void;
}

function Models({ first, assign, onLeave }: ModelsProps): ReactNode {
  const [lineup, setLineup] = useState(first);
  const [vacancy, setVacancy] = useState<Vacancy | null>(null);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  const { rows } = useSize();
  useKeys({ q: onLeave }, !vacancy);

  const save = (role: string, player: Player): void => {
    setVacancy(null);
    try {
      setLineup(assign(new Map([[role, player]])));
      setOutcome({ ok: true, text: `Saved in ${lineup.path}` });
    } catch (error) {
      setOutcome({ ok: false, text: errorMessage(error) });
    }
  };
  const [heading, ...labels] = table(lineup);
  const items = roleItems(lineup.roles, labels, (chosen) => {
    setOutcome(null);
    setVacancy(chosen);
  }).map((item) => ({ ...item, disabled: lineup.agents.length === 0 ? 'no agent' : undefined }));

  return (
    <Page>
      <Body>
        <Line>
          <Toned as="strong">enbanc</Toned> · {lineup.protocol} · models
        </Line>
        <Line />
        <Paragraph text={INTRO} />
        <Line />
        <Line>
          <Toned as="faint">{LABEL_INDENT + heading}</Toned>
        </Line>
        <Picker
          items={items}
          mostRows={Math.max(3, rows - OTHER_ROWS - lineup.warnings.length)}
          onCancel={onLeave}
          isActive={!vacancy}
        />
        <Line />
        {outcome && <OutcomeNote {...outcome} />}
        {[...new Set(lineup.warnings)].map((text) => (
          <Warning key={text} text={text} />
        ))}
      </Body>
      {vacancy ? (
        <PlayerDialog
          {...vacancy}
          agents={lineup.agents}
          onChoose={(player) => save(vacancy.role, player)}
          onCancel={() => setVacancy(null)}
        />
      ) : (
        <Hints hints={HINTS} />
      )}
    </Page>
  );
}

function table({ roles }: Lineup): string[] {
  const rows = roles.map(({ role, agent, model, provider }) =>
    [role, agent, model ?? '(its default)', provider ?? 'unknown'].map((cell) => oneLine(cell)),
  );
  return columns([['role', 'agent', 'model', 'code goes to'], ...rows]);
}
