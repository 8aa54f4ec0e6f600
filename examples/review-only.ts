// Judges a change that exists already: enbanc run --protocol review-only --against main "what it is meant to do"
import { defineProtocol, repo, UsageError, unanimous, z } from 'enbanc';

export default defineProtocol({
  api: 1,
  name: 'review-only',
  summary: 'two reviewers judge what differs from a branch, and nobody writes',
  options: z.object({ against: z.string().default('main').describe('the branch that the change is for') }),
  roles: { reviewer: { can: 'run', judges: true, count: 2 } },
  async prepare({ root, options }) {
    const found = await new repo.Git(root).attempt([
      'merge-base',
      '--end-of-options',
      options.against,
      'HEAD',
    ]);
    if (!found.ok)
      throw new UsageError(`HEAD shares no commit with "${options.against}". Name a branch with --against.`);
    return { against: found.output.toString().trim() };
  },
  async play(run) {
    const candidate = await run.candidate();
    const reviews = await run.review('reviewer', candidate, 'Find what would go wrong if this were merged.');
    const gate = await run.gate(candidate, unanimous(reviews));
    await run.report(gate.feedback);
    return gate;
  },
});
