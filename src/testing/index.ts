// The package `enbanc/testing`: a protocol on the real engine and real git, in the test's own process.

export type { Agent, AgentTurn } from './agents.ts';
export { type TestRun, type TestRunOptions, testRun } from './test-run.ts';
