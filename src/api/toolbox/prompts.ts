export { fenced, fill } from '../../base/template.ts';
export { redChecks } from '../../engine/state/queries.ts';
export { diffView, splitDiff } from '../../engine/turn/brief/diff-view.ts';
export { checkViews, excerpt, fileList } from '../../engine/turn/brief/views.ts';
