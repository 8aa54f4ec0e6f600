// What the scripted agents of the built-ins' demos share, as `enbanc/demo`. It is not published.

export { introduce, show } from './pane.ts';
export { runTests } from './run-tests.ts';
export { operatorNote, playTurn, section, type Turn } from './turn.ts';
