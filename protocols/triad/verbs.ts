import { defineVerb, UsageError, type Verb, z } from 'enbanc';
import { skill } from './skill.ts';
import { lastNote, NEXT_CYCLE, openHumanGate } from './state.ts';

const flags = z.object({
  run: z.string().optional().describe('a run’s id, or the start of one').meta({ valueName: 'run' }),
  json: z.boolean().optional().describe('print JSON'),
});

const note = defineVerb({
  summary: 'leave a note without starting a turn; with no message, print the last note',
  arguments: '[message...]',
  flags: flags.extend({
    session: z.string().optional().describe('the session id of an external client').meta({ valueName: 'id' }),
  }),
  async run({ args, flags, unstable, print, printJson }) {
    const run = await unstable.callersRun(flags.run);
    const { protocol } = run.read().plan;
    if (protocol !== 'triad') {
      throw new UsageError(`${run.id} follows ${protocol}, which keeps no such notes. See \`enbanc note\`.`);
    }

    const text = args.join(' ').trim();
    const role = process.env.ENBANC_SEAT;
    // From inside a sandbox a live host looks like one that hangs, and `send` would advise the role to end it.
    if (text !== '' && role && !(await run.isReachable())) {
      throw new UsageError(
        'The host is out of reach, so no note was left. Put it in your result’s `message`.',
      );
    }
    if (text !== '')
      await run.send({ name: 'remark', from: role || flags.session?.trim() || 'operator', text });
    const last = lastNote(run.read());
    if (flags.json) printJson({ v: 1, id: run.id, last_message: last });
    else print(last ?? 'No note yet.');
    return 0;
  },
});

const gate = defineVerb({
  summary: 'begin the next cycle, with a message for the worker',
  arguments: '[message...]',
  flags,
  async run({ args, flags, unstable }) {
    const run = await unstable.runToChange(flags.run);
    const question = openHumanGate(run.read());
    if (!question) throw new UsageError(`${run.id} does not wait at the human gate. See \`enbanc status\`.`);
    const text = args.join(' ');
    return run.control({ name: 'answer', question: question.id, choice: NEXT_CYCLE, text }, flags);
  },
});

export const verbs = {
  note,
  gate,
  rollback: actionVerb('rollback', 'restore the files from the review snapshot, and start the turn again'),
  reset: actionVerb('reset', 'start again from the first cycle; files and commits stay'),
  skill,
};

function actionVerb(action: string, summary: string): Verb {
  return defineVerb({
    summary,
    flags,
    run: async ({ flags, unstable }) =>
      (await unstable.runToChange(flags.run)).control({ name: 'act', action }, flags),
  });
}
