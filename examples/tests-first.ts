import { defineProtocol, unanimous, z } from 'enbanc';

export default defineProtocol({
  api: 1,
  name: 'tests-first',
  summary: 'one agent writes failing tests, another makes them pass, two review',
  options: z.object({ tests: z.string().default('test').describe('the folder of the tests') }),
  roles: {
    tester: { can: 'write' },
    coder: { can: 'write', remembers: true },
    critic: { can: 'run', judges: true, count: 2 },
  },
  async play(run) {
    await run.turn('tester', `Write failing tests for: ${run.task}`, { mayWrite: [run.options.tests] });
    if ((await run.candidate()).green) {
      await run.ask('The new tests pass already. Go on?', { yes: 'Go on' });
    }

    let feedback = '';
    for await (const round of run.rounds(3)) {
      await round.turn('coder', `Make the tests pass: ${run.task}\n\n${feedback}`, { mayWrite: ['src'] });
      const candidate = await round.candidate();
      const reviews = await round.review('critic', candidate, 'Find a case that the tests miss.');
      const gate = await round.gate(candidate, unanimous(reviews));
      if (gate.passed) return gate;
      feedback = gate.feedback;
    }
  },
});
