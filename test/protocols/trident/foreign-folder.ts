/** A `generator.md` that Enbanc did not write, with the seven core rows of older releases. */
export const FOREIGN = `# Retry the client — Trident Design Review

## User Request (verbatim)
Add retries to the client

## Meta
- Task: retries
- Task Type: new-feature
- Visual Task: no
- Skills: []
- **Status**: ready
- Current Version: v2
- Score History:

  | Dimension | v1 | v2 |
  |-----------|----|----|
  | Correctness | 7 | 10 |
  | Algorithmic Soundness | 8 | 9 |
  | Safety | 6/10 | 9 |
  | Measurability | 5 | 9 |
  | Minimality | 9 | 9 |
  | Testability | 7 | 10 |
  | Conventions | 9 | 9 |
  | **Verdict** | ITERATE | **READY** |

## Context for Review
### Verification Checklist
- [x] send() is the only caller

## Version History
### v1 — Loop for ever
### v2 — Three tries
#### Design
Try three times.
\`\`\`sh
# not a heading
## Meta
\`\`\`
#### Discriminator Feedback (v2)
Fine.
#### Arbiter Evaluation
EARLIER-OPINION

## My Notes
Ask Kim about the timeout.
`;
