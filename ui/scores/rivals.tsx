import type { ReactNode } from 'react';
import { agentLabel } from '../../src/engine/controls/command.ts';
import { pickLines, redChecks } from '../../src/engine/state/queries.ts';
import type { RunState } from '../../src/engine/state/state.ts';
import { oneLine, plain } from '../../src/reports/plain.ts';
import { Column } from '../components/room.tsx';
import { Text } from '../components/text.tsx';
import { type Rival, rivalsOf } from '../state/rivals.ts';
import { useRun } from '../state/run.ts';
import { glyph, type ToneName } from '../style/tone.ts';

/** Who has tried the task and how each try stands, and then why the run has picked one. */
export function Rivals(): ReactNode {
  const run = useRun();
  return (
    <Column gap={1}>
      <Column>
        <Text bold>CANDIDATES</Text>
        {rivalsOf(run).map((rival) => (
          <Column key={rival.label}>
            <Text>
              <RivalName run={run} rival={rival} />
            </Text>
            <Text lead="  " maxRows={2}>
              <RivalStanding rival={rival} />
            </Text>
          </Column>
        ))}
      </Column>
      {run.pick && <Text wrap>{whyPicked(run)}</Text>}
    </Column>
  );
}

/** `2 claude opus  picked`. */
export function RivalName({
  run: { pick, questions },
  rival: { label, turn, work },
}: {
  run: RunState;
  rival: Rival;
}): ReactNode {
  const player = turn && agentLabel({ agent: turn.agent, model: turn.ended?.servedModel ?? turn.model });
  const byRules = questions.some(({ kind }) => kind === 'pick') ? 'proposed' : 'picked';
  return (
    <>
      <Text bold>{oneLine(label)}</Text> {oneLine(player ?? '')}
      {pick && pick.chosen === work?.key && (
        <Text
          tone="good"
          bold
        >{`  ${glyph.operator} ${pick.chosen === pick.proposed ? byRules : 'your pick'}`}</Text>
      )}
    </>
  );
}

export function RivalStanding({ rival }: { rival: Rival }): ReactNode {
  const { sign, words, tone } = standingOf(rival);
  return <Text tone={tone}>{`${sign} ${oneLine(words)}`}</Text>;
}

export function whyPicked(run: RunState): string {
  return plain(pickLines(run).join('\n'));
}

/** What Enbanc knows of a try. Whether it drops out for that is the protocol's to say. */
export function standingOf({ turn, work }: Rival): { sign: string; words: string; tone: ToneName } {
  if (turn?.state === 'running') return { sign: glyph.working, words: 'at work', tone: 'accent' };
  if (turn?.failure)
    return { sign: glyph.warning, words: `no result: ${turn.failure.kind}`, tone: 'attention' };
  if (!work) return { sign: glyph.working, words: 'being checked', tone: 'accent' };
  const [[red], [tampered]] = [redChecks(work), work.tampering];
  if (work.empty) return { sign: glyph.fail, words: 'changes no file', tone: 'bad' };
  if (red) return { sign: glyph.fail, words: `${red.command} is red`, tone: 'bad' };
  if (tampered)
    return { sign: glyph.warning, words: `${tampered.path}: ${tampered.summary}`, tone: 'attention' };
  const [finding] = work.evidence?.findings ?? [];
  if (finding) return { sign: glyph.warning, words: finding.text, tone: 'attention' };
  const advisory = work.checks.find(({ passed }) => !passed);
  if (advisory)
    return { sign: glyph.warning, words: `${advisory.command} is red (advisory)`, tone: 'attention' };
  return work.checks.length === 0
    ? { sign: glyph.idle, words: 'no checks were run', tone: 'faint' }
    : { sign: glyph.pass, words: 'checks are green', tone: 'good' };
}
