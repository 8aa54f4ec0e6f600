import { agentLabel, type Command } from '../../src/engine/controls/command.ts';
import {
  authorOf,
  hasIterationsLeft,
  seatOf,
  waitingGate,
  wasSparedReview,
} from '../../src/engine/state/queries.ts';
import type { OpenGate, RunState } from '../../src/engine/state/state.ts';
import type { BreakMode } from '../../src/engine/vocabulary.ts';
import { showQuestion } from '../places/show-question.ts';
import { send } from '../state/commands.ts';
import { openMenu, openPrompt } from '../state/dialog.ts';
import type { Describe } from '../state/dialog-kinds.ts';
import { paneSeats } from '../state/pane-seats.ts';
import { getPlayback, getRun, getWholeRun } from '../state/run.ts';
import { getTerminal } from '../state/terminal.ts';
import { getUi, setUi } from '../state/ui.ts';
import { onceFinished, onceTaskEnded } from './availability.ts';
import { chooseAgent } from './choose-agent.ts';

const BREAKS: { mode: BreakMode; key: string; label: string }[] = [
  { mode: 'gate', key: 'g', label: 'At every gate' },
  { mode: 'dissent', key: 'd', label: 'On dissent, when the judges disagree' },
  { mode: 'never', key: 'n', label: 'Never' },
];

export function openOverride(now: RunState): void {
  if (!waitingGate(now)) {
    send({ name: 'hold-next-gate' });
    return;
  }
  openMenu(
    atGate((gate, run) => ({
      title: `Override iteration ${gate.iteration}`,
      intro: describeGate(gate),
      items: [
        { key: 'p', label: 'Pass it: the outcome will read overridden', choose: () => askReason(true) },
        {
          key: 'f',
          label: hasIterationsLeft(run)
            ? 'Fail it: the work goes back'
            : 'Fail it: this is the last iteration',
          choose: () => askReason(false),
        },
      ],
      selected: gate.decision.passed ? 1 : 0,
    })),
  );
}

export function openEscalation(): void {
  openMenu((run) => {
    const gate = waitingGate(run);
    const isUnjudged = gate !== null && wasSparedReview(run);
    return (
      onceFinished(run) ?? {
        title: 'Escalate',
        // Only this item acts with no further question.
        subject: isUnjudged ? describeGate(gate) : undefined,
        items: [
          {
            key: 'd',
            label: gate
              ? 'Decide myself, with every position side by side'
              : 'Decide myself, at the next gate',
            choose: decideMyself,
          },
          {
            key: 's',
            label: isUnjudged
              ? 'Have the judges sit, although a check is red'
              : 'Second opinion from a fresh judge',
            disabled: gate ? undefined : 'no gate is waiting',
            choose: isUnjudged ? () => send({ name: 'second-opinion' }) : askSecondOpinion,
          },
          { key: 'r', label: 'Reassign a role to another agent or model', choose: chooseRoleToReassign },
        ].filter(({ key }) => key !== 's' || !run.plan.tasks),
      }
    );
  });
}

export function openBreak(): void {
  openMenu((run) => {
    const current = BREAKS.findIndex(({ mode }) => mode === (run.controls.breakMode ?? 'dissent'));
    const items = BREAKS.map(({ mode, key, label }, index) => ({
      key,
      label: index === current ? `${label} (now)` : label,
      choose: () => send({ name: 'break', mode }),
    }));
    const intro = 'When should a gate wait for you before it takes effect?';
    return onceFinished(run) ?? { title: 'Break', intro, items, selected: current };
  });
}

/** For the pane that the operator chose, and otherwise for the author. In a queue it is otherwise for the open task, or for all. */
export function openNote(now: RunState): void {
  const { pinned, focus, task } = getUi();
  if (now.plan.tasks && !pinned) {
    openNoteForTask(task?.id);
    return;
  }
  const role = pinned ? focus : authorOf(now).role;
  const { task: id } = seatOf(now, role);
  openPrompt(
    (run) =>
      onceFinished(run) ??
      onceTaskEnded(getWholeRun(), id) ?? {
        title: `Note for ${role}`,
        intro: 'It goes into the next brief, and interrupts nothing.',
        submit: (text) => send({ name: 'note', role, text, task: id }),
      },
  );
}

export function openNoteForTask(task: string | undefined): void {
  openPrompt(
    (run) =>
      onceFinished(run) ??
      onceTaskEnded(run, task) ?? {
        title: task ? `Note for task ${task}` : 'Note for every task that has not passed yet',
        intro: 'It is added to the task, for the next brief of its author and for the judges.',
        submit: (text) => send({ name: 'note', text, task }),
      },
  );
}

export function openRetry(now: RunState): void {
  const { focus: role } = getUi();
  const retry = (): unknown => send({ name: 'retry', role });
  if (now.lastTurns.get(role)?.state === 'failed') {
    retry();
    return;
  }
  openMenu((run) => {
    const turn = run.lastTurns.get(role);
    return (
      onceFinished(run) ?? {
        title: `Retry ${role}`,
        intro: 'What it has done so far is paid for again. Its edits stay.',
        subject: `Its turn ${turn?.number} ${turn?.state === 'running' ? 'is running' : 'has ended'}.`,
        items: [{ key: 'r', label: 'Start the turn again', choose: retry }],
      }
    );
  });
}

export function openActions(): void {
  openMenu((run) => {
    const { actions, protocol } = run.plan;
    const items = actions.map(({ id, label }) => ({
      label,
      choose: () => send({ name: 'act', action: id }),
    }));
    // Nothing is selected, since these change files or start over.
    return onceFinished(run) ?? { title: `Actions of ${protocol}`, items, selected: -1 };
  });
}

export function openLeave(now: RunState): void {
  const terminal = getTerminal();
  const detach = (): void => terminal.leave(null);
  if (now.outcome || getPlayback()) {
    detach();
    return;
  }
  const leaveAfter = (command: Command) => async () => (await send(command)) && detach();
  const whileRunning = [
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
  openMenu((run) => ({
    title: 'Leave',
    intro: onceFinished(run) ?? undefined,
    items: run.outcome ? [{ key: 'd', label: 'Leave', choose: detach }] : whileRunning,
  }));
}

/** For a dialog that acts on the gate that waits, whichever that is by now. */
function atGate<Content>(
  describe: (gate: OpenGate, run: RunState) => Content,
): Describe<Content & { subject: string }> {
  return (run) => {
    const gate = waitingGate(run);
    return gate ? { ...describe(gate, run), subject: describeGate(gate) } : 'The gate no longer waits.';
  };
}

function describeGate({ decision }: OpenGate): string {
  return `The gate would ${decision.passed ? 'pass' : 'block'}: ${decision.explanation}`;
}

function askReason(passed: boolean): void {
  openPrompt(
    atGate(({ iteration }) => ({
      title: `${passed ? 'Pass' : 'Fail'} iteration ${iteration}`,
      intro: `Why? The reason goes on the record${passed ? '' : ', and to the author'}.`,
      submit: (reason: string) => send({ name: 'override', passed, reason, iteration }),
    })),
  );
}

function askSecondOpinion(): void {
  chooseAgent(
    atGate(() => ({ title: 'Second opinion' })),
    (agent) => send({ name: 'second-opinion', agent }),
  );
}

async function decideMyself(): Promise<void> {
  await send({ name: 'decide' });
  const question = getRun().questions.find(({ kind }) => kind === 'escalation');
  if (!question) return;
  showQuestion(question.id);
  // The operator asked for it, so their keys are meant for it.
  setUi({ deaf: false, toast: null });
}

function chooseRoleToReassign(): void {
  const reassign = (role: string): void =>
    chooseAgent(
      (run) => onceFinished(run) ?? { title: `Reassign ${role}` },
      (agent) => send({ name: 'reassign', role, agent }),
    );
  openMenu((run) => {
    // A pooled seat has no pane, and whoever has it plays the seats that are yet to come.
    const shown = paneSeats(run);
    const seats = run.seats.filter((seat) => seat.pooled || shown.includes(seat));
    const items = seats.map((seat) => ({
      label: `${seat.role} (${agentLabel(seat)})`,
      choose: () => reassign(seat.role),
    }));
    return (
      onceFinished(run) ?? {
        title: 'Reassign',
        intro: 'Which role? The change applies from its next turn.',
        items,
      }
    );
  });
}
