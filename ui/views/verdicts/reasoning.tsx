import type { ReactNode } from 'react';
import { stringify } from 'yaml';
import { formatDuration } from '../../../src/base/quantities.ts';
import { agentLabel } from '../../../src/engine/controls/command.ts';
import type { RunState, Turn } from '../../../src/engine/state/state.ts';
import { cost, score } from '../../../src/reports/facts.ts';
import { oneLine, plain } from '../../../src/reports/plain.ts';
import { Choice } from '../../components/page.tsx';
import { Column, useRoom } from '../../components/room.tsx';
import { Text } from '../../components/text.tsx';
import { Finding } from '../../scores/findings.tsx';
import { RoleAndVote } from '../../scores/positions.tsx';
import { useRun } from '../../state/run.ts';
import { glyph } from '../../style/tone.ts';
import { WIDEST_PROSE } from '../../style/width.ts';

const LONGEST_STATEMENT = 20_000;
/** Room for `0.40 ✗ under 0.70`. */
const FIGURE_WIDTH = 19;

interface ReasoningProps {
  turn: Turn;
  /** With these, one of its findings is chosen. */
  chosen?: number;
  onChoose?(finding: number): void;
}

/** What a role made of the work in one turn. */
export function Reasoning({ turn, chosen, onChoose }: ReasoningProps): ReactNode {
  const facts = useRun((run) => factsOf(run, turn));
  const { role, review } = turn;
  return (
    <Column width={WIDEST_PROSE} gap={1}>
      <Column>
        <Text>
          <RoleAndVote name={role} review={review} />
        </Text>
        <Text wrap tone="faint">
          {facts}
        </Text>
      </Column>
      {review && <CriterionScores scores={review.scores} />}
      {review?.findings.map((finding, index) =>
        onChoose ? (
          <Choice key={index} isChosen={index === chosen} onChoose={() => onChoose(index)}>
            <Finding finding={finding} />
          </Choice>
        ) : (
          <Finding key={index} finding={finding} />
        ),
      )}
      <Text wrap>{shortened(plain(statementOf(turn)).trim())}</Text>
    </Column>
  );
}

function CriterionScores({ scores }: { scores: Record<string, number> }): ReactNode {
  const { cols } = useRoom();
  const criteria = useRun(({ plan }) => plan.criteria);
  const names = Object.keys(scores);
  if (names.length === 0) return null;
  const nameWidth = Math.min(cols - FIGURE_WIDTH, Math.max(...names.map(({ length }) => length)));
  return (
    <Column>
      {Object.entries(scores).map(([name, value]) => {
        const floor = criteria.find((criterion) => criterion.name === name)?.floor ?? null;
        return (
          <Text key={name}>
            <Text width={nameWidth}>{oneLine(name)}</Text>
            {'  '}
            {floor !== null && value < floor ? (
              <Text tone="bad">{`${score(value, floor)} ${glyph.fail} under ${score(floor)}`}</Text>
            ) : (
              score(value)
            )}
          </Text>
        );
      })}
    </Column>
  );
}

function factsOf({ submissions, plan }: RunState, turn: Turn): string {
  const { job, submission, agent, model, ended } = turn;
  const facts = [
    job,
    submissions.get(submission ?? '')?.label,
    agentLabel({ agent, model: ended?.servedModel ?? model }),
    ended && formatDuration(ended.elapsedMs),
    ended && !plan.scripted && cost({ turns: [turn] }),
  ];
  return oneLine(facts.filter(Boolean).join(' · '));
}

function statementOf({ state, review, result, failure }: Turn): string {
  if (state === 'running') return 'At work. Its brief and its output so far are a key away.';
  if (failure)
    return [`No result (${failure.kind}): ${failure.message}`, '', ...failure.lastLines].join('\n');
  return review?.summary ?? (typeof result === 'string' ? result : stringify(result));
}

function shortened(text: string): string {
  return text.length > LONGEST_STATEMENT
    ? `${text.slice(0, LONGEST_STATEMENT)}… (the raw result has the rest)`
    : text;
}
