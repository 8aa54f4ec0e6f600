// Judges a change that exists already: enbanc review --protocol review-only "what it is meant to do"
import { defineProtocol, unanimous } from 'enbanc';

export default defineProtocol({
  api: 1,
  name: 'review-only',
  summary: 'two reviewers judge a change that exists, and nobody writes',
  reviews: true,
  roles: { reviewer: { can: 'run', judges: true, count: 2 } },
  async play(run) {
    const candidate = await run.candidate();
    const reviews = await run.review('reviewer', candidate, 'Find what would go wrong if this were merged.');
    const gate = await run.gate(candidate, unanimous(reviews));
    await run.report(gate.feedback);
    return gate;
  },
});
