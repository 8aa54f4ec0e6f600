import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import tsconfig from './tsconfig.json' with { type: 'json' };

/** Protocols and tests import the API by the package's name. */
const alias = Object.entries(tsconfig.compilerOptions.paths).map(([name, [path]]) => ({
  find: new RegExp(`^${name}$`),
  replacement: resolve(import.meta.dirname, path),
}));

/** Prompts are imported as text, as in the build. */
const markdownAsText = {
  name: 'markdown-as-text',
  transform: (source, id) => (id.endsWith('.md') ? `export default ${JSON.stringify(source)};` : null),
};

/** These start the built program or a PTY, or drive git hard, and so take most of the time. */
const PROCESS_TESTS = [
  'test/{runs,scenarios,demo,workspace,journals}/**/*.test.ts',
  'test/runners/{watchdog,clean-up,interactive-turn,streaming-turn,acp}.test.ts',
  'test/**/*.process.test.ts',
];

export default defineConfig({
  plugins: [markdownAsText],
  resolve: { alias },
  test: {
    // Tests wait on conditions, so these limits only end a hang.
    testTimeout: 240_000,
    // Most of a test's time goes to waiting for the processes that it starts.
    maxWorkers: 3,
    setupFiles: ['test/support/seed.ts'],
    hookTimeout: 90_000,
    expect: { poll: { timeout: 90_000, interval: 50 } },
    projects: [
      {
        extends: true,
        test: {
          name: 'main',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{agents,endurance,install}/**', ...PROCESS_TESTS],
        },
      },
      { extends: true, test: { name: 'processes', include: PROCESS_TESTS } },
      { extends: true, test: { name: 'install', include: ['test/install/*.test.ts'], testTimeout: 600_000 } },
      { extends: true, test: { name: 'endurance', include: ['test/endurance/*.test.ts'] } },
      { extends: true, test: { name: 'agents', include: ['test/agents/**/*.test.ts'] } },
    ],
  },
});
