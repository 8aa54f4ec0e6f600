import { hasTestName } from '../tampering/languages.ts';

const TEST_FOLDER =
  /(^|\/)(tests?|(?<!\b(src|lib|app)\/)specs?|e2e|test(ing)?[-_]?(data|fixtures?|support|utils?|helpers?|kit)|(unit|integration|acceptance|functional)[-_]?tests?|__(tests|mocks|fixtures|snapshots)__|src\/\w+Test)\//i;
const TEST_HELPER =
  /(^|\/)(conftest\.py|(jest|vitest|mocha)[.-]setup\.\w+|tests?\.\w+|setup-?tests?\.\w+|tests?[-_.]?(helpers?|utils?|setup|support)\.\w+|test-[^/]+\.[cm]?[jt]s|[^/]+_tests\.rs)$/i;
const RECORDED_OUTPUT = /\.(snap|golden|ambr)$|\.(approved|verified|expected)(\.\w+)?$/;
/** Source may go by these names too, so they count only for data. */
const TEST_DATA = /(^|[/._-])(fixtures?|snapshots?|goldens?|expected|cassettes|testcases)[/._-]/i;
const DOCUMENT = /(^|\/)(README|CHANGELOG|LICENSE)[^/]*$|^(docs?|\.github)\//i;
const PROSE_OR_DATA =
  /\.(md|rst|adoc|te?xt|out|err|log|std(out|err)|json[lc5]?|ya?ml|toml|ini|cfg|lock|xml|[ct]sv|html|svg|png|jpe?g|pdf|bin|dat)$|(^|\/)[^./]*$/i;
const FOREIGN = /(^|\/)(node_modules|vendor)\//;

/** Whether a path holds tests, or what only they use: helpers, fixtures and recorded output. */
export function isTestPath(path: string): boolean {
  if (FOREIGN.test(path) || (DOCUMENT.test(path) && !isCode(path))) return false;
  const isNamedSo = [TEST_FOLDER, TEST_HELPER, RECORDED_OUTPUT].some((pattern) => pattern.test(path));
  return isNamedSo || hasTestName(path) || (TEST_DATA.test(path) && !isCode(path));
}

/** Any file that is not known to be prose or data, so that no language is left out. */
export function isCode(path: string): boolean {
  return !PROSE_OR_DATA.test(path);
}
