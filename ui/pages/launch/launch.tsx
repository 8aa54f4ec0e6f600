import { type ReactNode, useState } from 'react';
import { errorMessage } from '../../../src/base/errors.ts';
import type { Plan } from '../../../src/engine/plan.ts';
import type { Choices, Part } from '../../../src/host/launch/choices.ts';
import type { PlanEditor, Proposal } from '../../../src/host/launch/plan-editor.ts';
import { keyLabel } from '../../keymap.ts';
import { Foot, Hints, Page } from '../components/page.tsx';
import { Scroller } from '../components/scroller.tsx';
import { Line, type Outcome, OutcomeNote, Toned } from '../components/text.tsx';
import { useKeys } from '../components/use-keys.ts';
import { showPage } from '../show-page.tsx';
import {
  ChecksDialog,
  type EditProps,
  JuryDialog,
  LimitsDialog,
  ProtocolDialog,
  RolesDialog,
} from './edit-dialogs.tsx';
import { PlanSummary } from './plan-summary.tsx';

interface Edit {
  key: string;
  part: Part;
  Dialog(props: EditProps): ReactNode;
}

const EDITS: Edit[] = [
  { key: 'c', part: 'checks', Dialog: ChecksDialog },
  { key: 'r', part: 'roles', Dialog: RolesDialog },
  { key: 'j', part: 'jury', Dialog: JuryDialog },
  { key: 'p', part: 'protocol', Dialog: ProtocolDialog },
  { key: 'l', part: 'limits', Dialog: LimitsDialog },
];

/** Shows what a run will do before anything is spent, and lets the user change it. Null when they cancel. */
export function confirmLaunch(first: Proposal, editor: PlanEditor): Promise<Plan | null> {
  return showPage<Plan | null>((finish) => <Launch first={first} editor={editor} onEnd={finish} />);
}

interface LaunchProps {
  first: Proposal;
  editor: PlanEditor;
  onEnd(plan: Plan | null): void;
}

function Launch({ first, editor, onEnd }: LaunchProps): ReactNode {
  const [proposal, setProposal] = useState(first);
  const [edit, setEdit] = useState<Edit | null>(null);
  const [outcome, setOutcome] = useState<Outcome | null>(null);
  // No key is read meanwhile, so an Enter that was typed ahead cannot start the plan as it was before an edit.
  const [work, setWork] = useState<string | null>(null);
  const isIdle = work === null && edit === null;

  const attempt = async (
    label: string,
    action: () => Promise<{ proposal: Proposal; outcome: Outcome | null }>,
  ) => {
    setWork(label);
    setOutcome(null);
    try {
      const result = await action();
      setProposal(result.proposal);
      setOutcome(result.outcome);
      setEdit(null);
    } catch (error) {
      setOutcome({ ok: false, text: errorMessage(error) });
    }
    setWork(null);
  };
  const revise = (choices: Choices) => attempt('Planning…', () => editor.revise(proposal, choices));
  const open = (chosen: Edit | null): void => {
    const obstacle = chosen && editor.whyFixed(chosen.part, proposal.plan);
    setOutcome(obstacle ? { ok: false, text: obstacle } : null);
    if (!obstacle) setEdit(chosen);
  };
  useKeys(
    {
      ...Object.fromEntries(EDITS.map((each) => [each.key, () => open(each)])),
      s: () => attempt('Saving…', () => editor.save(proposal)),
      enter: () => onEnd(proposal.plan),
      escape: () => onEnd(null),
      q: () => onEnd(null),
    },
    isIdle,
  );

  const hints = [
    { key: keyLabel('enter'), label: 'start', rank: 1 },
    ...EDITS.flatMap(({ key, part }) => (editor.whyFixed(part, proposal.plan) ? [] : { key, label: part })),
    ...(editor.whyNotSave(proposal.plan) ? [] : [{ key: 's', label: 'save' }]),
    { key: keyLabel('escape'), label: 'cancel', rank: 1 },
  ];
  return (
    <Page>
      <Scroller key={proposal.protocol} isActive={isIdle}>
        <PlanSummary {...proposal} inWorktree={editor.inWorktree} />
      </Scroller>
      <Foot>
        {work && (
          <Line>
            <Toned as="accent">{work}</Toned>
          </Line>
        )}
        {outcome && !edit && <OutcomeNote {...outcome} />}
      </Foot>
      {edit ? (
        <edit.Dialog
          proposal={proposal}
          protocols={editor.protocols}
          problem={outcome?.text}
          isActive={work === null}
          onEdit={revise}
          onCancel={() => open(null)}
        />
      ) : (
        <Hints hints={hints} />
      )}
    </Page>
  );
}
