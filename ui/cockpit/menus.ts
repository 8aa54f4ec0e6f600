import { agentLabel, type Command } from '../../src/engine/controls/command.ts';
import {
  authorOf,
  hasIterationsLeft,
  seatOf,
  waitingGate,
  wasSparedReview,
} from '../../src/engine/state/queries.ts';
import type { BreakMode } from '../../src/engine/vocabulary.ts';
import { type MenuItem, menu, prompt } from '../dialogs/dialog.ts';
import { chooseAgent } from './answering.ts';
import type { Cockpit } from './cockpit.ts';
import { openInbox } from './views.ts';

const BREAKS: { mode: BreakMode; key: string; label: string }[] = [
  { mode: 'gate', key: 'g', label: 'At every gate' },
  { mode: 'dissent', key: 'd', label: 'On dissent, when the judges disagree' },
  { mode: 'never', key: 'n', label: 'Never' },
];

export function openOverride(cockpit: Cockpit): void {
  const gate = waitingGate(cockpit.state);
  if (!gate) {
    cockpit.send({ name: 'hold-next-gate' });
    return;
  }
  const { iteration, decision } = gate;
  const askReason = (passed: boolean): void => {
    const title = `${passed ? 'Pass' : 'Fail'} iteration ${iteration}`;
    const intro = passed
      ? 'Why? The reason goes on the record.'
      : 'Why? The reason goes on the record, and to the author.';
    cockpit.set({
      dialog: prompt(title, intro, (reason) => cockpit.send({ name: 'override', passed, reason, iteration })),
    });
  };
  const items = [
    { key: 'p', label: 'Pass it: the outcome will read overridden', choose: () => askReason(true) },
    {
      key: 'f',
      label: hasIterationsLeft(cockpit.state)
        ? 'Fail it: the work goes back'
        : 'Fail it: this is the last iteration',
      choose: () => askReason(false),
    },
  ];
  const intro = `The gate would ${decision.passed ? 'pass' : 'block'}: ${decision.explanation}`;
  cockpit.set({ dialog: menu(`Override iteration ${iteration}`, items, intro, decision.passed ? 1 : 0) });
}

export function openEscalation(cockpit: Cockpit): void {
  const hasGate = waitingGate(cockpit.state) !== null;
  const isUnjudged = hasGate && wasSparedReview(cockpit.state);
  const items: MenuItem[] = [
    {
      key: 'd',
      label: hasGate ? 'Decide myself, with every position side by side' : 'Decide myself, at the next gate',
      choose: () => decideMyself(cockpit),
    },
    {
      key: 's',
      label: isUnjudged
        ? 'Have the judges sit, although a check is red'
        : 'Second opinion from a fresh judge',
      disabled: hasGate ? undefined : 'no gate is waiting',
      choose: () =>
        isUnjudged
          ? cockpit.send({ name: 'second-opinion' })
          : chooseAgent(cockpit, 'Second opinion', (agent) =>
              cockpit.send({ name: 'second-opinion', agent }),
            ),
    },
    {
      key: 'r',
      label: 'Reassign a role to another agent or model',
      choose: () => chooseRoleToReassign(cockpit),
    },
  ];
  cockpit.set({ dialog: menu('Escalate', items) });
}

export function openBreak(cockpit: Cockpit): void {
  const current = BREAKS.findIndex(({ mode }) => mode === (cockpit.state.controls.breakMode ?? 'dissent'));
  const items = BREAKS.map(({ mode, key, label }, index) => ({
    key,
    label: index === current ? `${label} (now)` : label,
    choose: () => cockpit.send({ name: 'break', mode }),
  }));
  cockpit.set({
    dialog: menu('Break', items, 'When should a gate wait for you before it takes effect?', current),
  });
}

/** For the pane that the operator chose, and otherwise for the author. */
export function openNote(cockpit: Cockpit): void {
  const { pinned, focus } = cockpit.ui;
  const role = pinned ? focus : authorOf(cockpit.state).role;
  const intro = 'It goes into the next brief, and interrupts nothing.';
  cockpit.set({
    dialog: prompt(`Note for ${role}`, intro, (text) => cockpit.send({ name: 'note', role, text })),
  });
}

export function openRetry(cockpit: Cockpit): void {
  const { focus: role } = cockpit.ui;
  const retry = (): unknown => cockpit.send({ name: 'retry', role });
  if (cockpit.state.lastTurns.get(role)?.state === 'failed') {
    retry();
    return;
  }
  const items = [{ key: 'r', label: 'Start the turn again', choose: retry }];
  cockpit.set({
    dialog: menu(`Retry ${role}`, items, 'What it has done so far is paid for again. Its edits stay.'),
  });
}

export function openActions(cockpit: Cockpit): void {
  const { actions, protocol } = cockpit.state.plan;
  const items = actions.map(({ id, label }) => ({
    label,
    choose: () => cockpit.send({ name: 'act', action: id }),
  }));
  // Nothing is selected, since these change files or start over.
  cockpit.set({ dialog: menu(`Actions of ${protocol}`, items, '', -1) });
}

export function openLeave(cockpit: Cockpit): void {
  const detach = (): void => cockpit.terminal.leave(null);
  const leaveAfter = (command: Command) => async () => (await cockpit.send(command)) && detach();
  if (cockpit.state.outcome || cockpit.playback) {
    detach();
    return;
  }
  const items = [
    { key: 'd', label: 'Detach: the run goes on in the background', choose: detach },
    {
      key: 'p',
      label: 'Pause and detach: running turns finish, nothing new starts',
      choose: leaveAfter({ name: 'pause' }),
    },
    {
      key: 's',
      label: 'Stop: the agents end now, and the files stay as they are',
      choose: leaveAfter({ name: 'stop' }),
    },
  ];
  cockpit.set({ dialog: menu('Leave', items) });
}

async function decideMyself(cockpit: Cockpit): Promise<void> {
  await cockpit.send({ name: 'decide' });
  const question = cockpit.state.questions.find(({ kind }) => kind === 'escalation');
  if (!question) return;
  openInbox(cockpit, question.id);
  // The operator asked for it, so their keys are meant for it.
  cockpit.set({ deaf: false, toast: null });
}

function chooseRoleToReassign(cockpit: Cockpit): void {
  // A pooled seat has no pane, and whoever has it plays the seats that are yet to come.
  const seats = cockpit.state.seats.filter((seat) => seat.pooled || cockpit.seats.includes(seat));
  const items = seats.map(({ role }) => ({
    label: `${role} (${agentLabel(seatOf(cockpit.state, role))})`,
    choose: () =>
      chooseAgent(cockpit, `Reassign ${role}`, (agent) => cockpit.send({ name: 'reassign', role, agent })),
  }));
  cockpit.set({ dialog: menu('Reassign', items, 'Which role? The change applies from its next turn.') });
}
