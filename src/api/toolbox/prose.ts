export { errorMessage } from '../../base/errors.ts';
export { bullets, oneLine } from '../../base/prose.ts';
export { counted, listed } from '../../base/quantities.ts';
export { suggestion } from '../../base/suggestion.ts';
export { placeOf } from '../../engine/findings/ledger.ts';
export { columns } from '../../reports/columns.ts';
export { oneLine as plainLine } from '../../reports/plain.ts';
