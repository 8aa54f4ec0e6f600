import { Box, Text } from 'ink';
import { type ReactNode, useState } from 'react';
import { oneLine } from '../../../src/reports/plain.ts';
import { keyLabel } from '../../keymap.ts';
import type { Field } from '../../terminal/field.ts';
import { Body, Foot, Hints, Page } from '../components/page.tsx';
import { Line, Paragraph, Pointer, Toned } from '../components/text.tsx';
import { TextField } from '../components/text-field.tsx';
import { useKeys } from '../components/use-keys.ts';
import { showPage } from '../show-page.tsx';
import { useSize } from '../terminal/context.ts';

/** What the user has filled in. It outlives the form, so that a refusal costs them no word. */
export interface Draft {
  task: Field;
  protocol: string;
  inWorktree: boolean;
}

export interface NewRunOptions {
  draft: Draft;
  protocols: { name: string; summary: string }[];
  /** Why the draft was refused. */
  problem: string | null;
}

export interface FilledForm {
  draft: Draft;
  /** False when the user has backed out. */
  isSubmitted: boolean;
}

const PARTS = ['task', 'protocol', 'place'] as const;
const PLACES = ['this checkout', 'a worktree'];
const LABEL_WIDTH = 12;
/** All but the rows of the task and of a refusal. */
const OTHER_ROWS = 11;

export function fillInRun(options: NewRunOptions): Promise<FilledForm> {
  return showPage<FilledForm>((finish) => <NewRunForm {...options} onEnd={finish} />);
}

function NewRunForm({
  protocols,
  problem,
  onEnd,
  ...props
}: NewRunOptions & { onEnd(form: FilledForm): void }): ReactNode {
  const [draft, setDraft] = useState(props.draft);
  const [part, setPart] = useState<(typeof PARTS)[number]>('task');
  const { cols, rows } = useSize();

  const submit = (): void => onEnd({ draft, isSubmitted: true });
  const move = (step: number) => () => setPart(PARTS.at((PARTS.indexOf(part) + step) % PARTS.length) ?? part);
  const change = (step: number) => () => {
    const index = protocols.findIndex(({ name }) => name === draft.protocol);
    const protocol = protocols.at((index + step) % protocols.length)?.name ?? draft.protocol;
    setDraft(part === 'place' ? { ...draft, inWorktree: !draft.inWorktree } : { ...draft, protocol });
  };
  useKeys({ tab: move(1), 'shift+tab': move(-1), escape: () => onEnd({ draft, isSubmitted: false }) });
  useKeys(
    { down: move(1), up: move(-1), left: change(-1), right: change(1), space: change(1), enter: submit },
    part !== 'task',
  );

  const problemRows = problem === null ? 0 : Math.floor(rows / 3);
  const ownHint =
    part === 'task'
      ? { key: 'Ctrl+J', label: 'new line' }
      : { key: keyLabel('left') + keyLabel('right'), label: 'change' };
  return (
    <Page>
      <Body>
        <Line>
          <Toned as="strong">New run</Toned>
        </Line>
        <Line />
        <Part label="Task" isFocused={part === 'task'}>
          <Line>
            <Toned as="faint">What should the agents do?</Toned>
          </Line>
        </Part>
        <Box paddingLeft={4} flexShrink={0}>
          <TextField
            value={draft.task}
            onChange={(task) => setDraft({ ...draft, task })}
            onSubmit={submit}
            width={cols - 6}
            mostRows={Math.max(1, rows - OTHER_ROWS - problemRows)}
            isActive={part === 'task'}
          />
        </Box>
        <Line />
        <Part label="Protocol" isFocused={part === 'protocol'}>
          <Choices names={protocols.map(({ name }) => name)} chosen={draft.protocol} />
          <Line>
            <Toned as="faint">
              {' '}
              {oneLine(protocols.find(({ name }) => name === draft.protocol)?.summary ?? '')}
            </Toned>
          </Line>
        </Part>
        <Part label="Work in" isFocused={part === 'place'}>
          <Choices names={PLACES} chosen={PLACES[Number(draft.inWorktree)]} />
        </Part>
      </Body>
      <Foot>{problem !== null && <Paragraph text={problem} as="attention" mostRows={problemRows} />}</Foot>
      <Hints
        hints={[
          { key: keyLabel('enter'), label: 'see the plan', rank: 2 },
          ownHint,
          { key: 'Tab', label: 'next field' },
          { key: 'Esc', label: 'back', rank: 1 },
        ]}
      />
    </Page>
  );
}

function Part({
  label,
  isFocused,
  children,
}: {
  label: string;
  isFocused: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <Box flexShrink={0}>
      <Box width={LABEL_WIDTH} flexShrink={0}>
        <Line>
          <Pointer isHere={isFocused} />
          <Toned as={isFocused ? 'strong' : 'none'}>{label}</Toned>
        </Line>
      </Box>
      <Box flexDirection="column" flexGrow={1} flexBasis={0}>
        {children}
      </Box>
    </Box>
  );
}

function Choices({ names, chosen }: { names: string[]; chosen: string | undefined }): ReactNode {
  return (
    <Box flexWrap="wrap" columnGap={1} flexShrink={0}>
      {names.map((name) => (
        <Text key={name} bold={name === chosen} wrap="truncate-end">
          <Toned as={name === chosen ? 'accent' : 'faint'}>
            {name === chosen ? `[${name}]` : ` ${name} `}
          </Toned>
        </Text>
      ))}
    </Box>
  );
}
