// Several authors try the task side by side: enbanc run --protocol rivals --tries 3 "add retries"
import { defineProtocol, unanimous, z } from 'enbanc';

export default defineProtocol({
  api: 1,
  name: 'rivals',
  summary: 'several authors try the task apart, and the best try faces the gate',
  options: z.object({ tries: z.int().min(2).max(8).default(2).describe('how many authors try') }),
  roles: {
    author: { can: 'write', pooled: true },
    judge: { can: 'run', judges: true },
  },
  async play(run) {
    const tries = await Promise.all(
      Array.from({ length: run.options.tries }, async (_, index) => {
        const fork = await run.fork(`try-${index + 1}`);
        await fork.turn('author', run.task);
        const candidate = await fork.candidate();
        const reviews = await fork.review('judge', candidate, 'Judge this try, and give it a score.');
        return { candidate, gate: await fork.gate(candidate, unanimous(reviews)) };
      }),
    );
    const [best] = tries
      .filter(({ candidate, gate }) => gate.passed && !candidate.empty)
      .sort((one, other) => (other.gate.decision.score ?? 0) - (one.gate.decision.score ?? 0));
    if (!best) return;

    await run.adopt(best.candidate);
    const candidate = await run.candidate();
    return run.gate(candidate, unanimous(await run.review('judge', candidate, 'Judge the chosen try.')));
  },
});
