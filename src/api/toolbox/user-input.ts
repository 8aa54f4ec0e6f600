export { errorCode } from '../../base/errors.ts';
export { jsonFault, lineAt } from '../../base/json-text.ts';
export { parseInput } from '../../base/parse-input.ts';
export { normalizeName, spellingAmong } from '../../base/spelling.ts';
export { readTextFile, TooLargeError } from '../../base/text-file.ts';
export { LARGEST_CONFIG_MB, readToml } from '../../base/toml-file.ts';
export { placeOf } from '../../base/toml-line.ts';
export { conversationSchema } from '../../engine/vocabulary.ts';
export { type LastRun, lastRunFile, readLastRun } from './last-run.ts';
