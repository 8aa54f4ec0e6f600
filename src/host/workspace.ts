export type { RunWorkspace } from './workspace/run-workspace.ts';
