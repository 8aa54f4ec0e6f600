import type { ReactNode } from 'react';
import type { OpenQuestion } from '../../../src/engine/questions.ts';
import { currentIteration } from '../../../src/engine/state/queries.ts';
import { oneLine, plain } from '../../../src/reports/plain.ts';
import { Menu } from '../../components/menu.tsx';
import { Page } from '../../components/page.tsx';
import { Column, useRoom } from '../../components/room.tsx';
import { Text } from '../../components/text.tsx';
import { ViewFrame } from '../../components/view-frame.tsx';
import { inboxPlace } from '../../places/show-question.ts';
import { PositionColumns } from '../../scores/positions.tsx';
import { Rivals } from '../../scores/rivals.tsx';
import { ShownTask, useRun } from '../../state/run.ts';
import type { ToneName } from '../../style/tone.ts';
import { keyedChoices } from './choices.ts';

const LONGEST_DETAIL = 20_000;
/** The frame's edges, and two rows that the answers leave for the question. */
const ROWS_BESIDE_ANSWERS = 4;
const PATCH_TONES: Record<string, ToneName> = { '@': 'accent', '+': 'good', '-': 'bad' };

export function Inbox(): ReactNode {
  const { rows } = useRoom();
  const { question: id, selected } = inboxPlace.use();
  const run = useRun();
  const { questions } = run;
  const question = questions.find((each) => each.id === id);
  if (!question) return null;

  const place = questions.length > 1 && `${questions.indexOf(question) + 1} of ${questions.length}`;
  return (
    <ViewFrame details={[place, question.kind.replaceAll('-', ' ')]} tone="attention">
      <Page gap={1}>
        {question.kind === 'pick' ? (
          <Rivals />
        ) : (
          <Text wrap bold>
            {oneLine(question.text, 2000)}
          </Text>
        )}
        {question.detail !== '' && <Detail question={question} />}
        {(question.kind === 'escalation' || (question.kind === 'gate' && question.task !== null)) && (
          <ShownTask value={question.task}>
            <Positions />
          </ShownTask>
        )}
      </Page>
      <Column>
        <Text />
        <Menu
          items={keyedChoices(run, question).map(({ key, label }) => ({ key, label }))}
          selected={selected}
          maxRows={rows - ROWS_BESIDE_ANSWERS}
        />
      </Column>
    </ViewFrame>
  );
}

function Positions(): ReactNode {
  const record = useRun(currentIteration);
  return record && <PositionColumns record={record} />;
}

function Detail({ question: { kind, detail } }: { question: OpenQuestion }): ReactNode {
  const lines = plain(detail.slice(0, LONGEST_DETAIL)).trim().split('\n');
  if (detail.length > LONGEST_DETAIL) lines.push('… `enbanc status --json` has the rest.');
  return (
    <Text wrap>
      {lines.map((line, index) => (
        <Text key={index} tone={kind === 'tampering' ? PATCH_TONES[line.charAt(0)] : undefined}>
          {index > 0 && '\n'}
          {line}
        </Text>
      ))}
    </Text>
  );
}
