export const HIGH = { correctness: 9, safety: 9, testability: 9, minimality: 9, conventions: 9 };

export const DESIGN = {
  design: 'Write work.txt.',
  visual: false,
  task_type: 'new-feature',
  skills: [],
  declined: [],
};

export const ASSESSMENT = {
  scores: HIGH,
  citations: [{ file: 'README.md', line: 1 }],
  findings: [],
  verification_level: 1,
  visual: false,
  knowledge: [],
  lowered_because: 'a closer look',
};

export const RULING = { passed: true, summary: 'It holds.', findings: [] };

export const mustFix = (text) => ({ findings: [{ text, blocking: true }] });
export const scoring = (scores) => ({ scores: { ...HIGH, ...scores } });
export const refusal = (text) => ({ passed: false, summary: text, ...mustFix(text) });
