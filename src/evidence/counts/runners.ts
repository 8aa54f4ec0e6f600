const SCRIPTS = /\.([cm]?[jt]s|[jt]sx)$/;
const PYTHON = /\.py$/;

const LANGUAGES = {
  'node:test': SCRIPTS,
  Jest: SCRIPTS,
  Vitest: SCRIPTS,
  Mocha: SCRIPTS,
  pytest: PYTHON,
  unittest: PYTHON,
  Go: /\.go$/,
  Cargo: /\.rs$/,
  TAP: null,
  'JUnit XML': null,
};

export type Runner = keyof typeof LANGUAGES;

/** For each runner, the files whose tests it runs. Null stands for a format that any language may report in. */
export const RUNNER_LANGUAGES: Record<string, RegExp | null> = LANGUAGES;
