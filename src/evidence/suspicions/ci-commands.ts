/** `any` is a script or a shared workflow, which may run every kind. */
export type CheckKind = 'tests' | 'lint' | 'types' | 'any';

const COMMAND_KEY = /^(?:run|script|command|commands|cmd|bash|sh|pwsh|powershell|uses|\w+_script)$/;
const NO_CHECK =
  /^(?:echo|printf|cd|export|mkdir|rm|cp|mv|cat|curl|wget|git|if|test|\[+|stage|junit)(?![\w-])|\b(?:install|uninstall|add|sync|download|upgrade)\b(?!-)|\bnpm (?:ci|i)\b|--version\b|^\w+=\S*$|setup-|upload-/;
const TASK =
  '(?:npm|pnpm|yarn|bun|deno|turbo|nx|make|just|task|rake|tox|nox|hatch|pdm|poe|mix|composer)\\s(?:.*[\\s:=_-])?';

const KINDS: [CheckKind, RegExp][] = [
  [
    'types',
    new RegExp(`\\b(?:tsc|mypy|pyright|pytype|srb tc|cargo check)\\b|${TASK}(?:type-?check|types|typing)\\b`),
  ],
  [
    'lint',
    new RegExp(
      `\\b(?:(?:es|ox|py|style|kt|golangci-|go)lint|biome|ruff|flake8|rubocop|clippy|go vet|staticcheck|shellcheck|checkstyle|detekt|pre-commit)\\b|\\b(?:prettier|black|fmt)\\b.*--check|${TASK}(?:lint|style)\\b`,
    ),
  ],
  [
    'tests',
    new RegExp(
      `\\b(?:pytest|unittest|doctest|jest|vitest|mocha|rspec|ctest|phpunit|bats|gotestsum|nextest)\\b(?![.-])|\\b(?:\\w*go|cargo|cross|dotnet|swift|bazel|playwright|rails|manage\\.py|mvnw?|gradlew?|sbt)\\s(?:.*[\\s:])?(?:test|verify)\\b|\\bnode\\b.*--test\\b|${TASK}(?:\\w*tests?|spec|e2e|coverage)\\b|\\b(?:run[_-]?)?tests?\\.(?:sh|py)\\b`,
    ),
  ],
  [
    'any',
    new RegExp(
      `(?:^|\\s)(?:tox|nox)(?:\\s|$)|${TASK}(?:check|ci|verify|validate)\\b|\\bgradlew?\\s.*\\b(?:check|build)\\b|\\b(?:ci|checks?)\\.sh\\b|/workflows/[\\w.-]*(?:ci|test|check|lint)[\\w.-]*\\.ya?ml`,
    ),
  ],
];

/** The commands on one line of a CI file that run tests, a linter or a type check. */
export function checksIn(line: string): { kind: CheckKind; command: string }[] {
  const [, key, value = ''] = /^[\s-]*(?:["']?([\w.-]+)["']?:(?:\s+|$))?(.*)/.exec(line) ?? [];
  if (key !== undefined && !COMMAND_KEY.test(key)) return [];
  return value
    .split(/&&|;/)
    .map((part) => part.replace(/\|\|.*/, '').replaceAll(/^[\s"']+|[\s"']+$/g, ''))
    .filter((command) => !NO_CHECK.test(command))
    .flatMap((command) => {
      const kind = KINDS.find(([, pattern]) => pattern.test(command))?.[0];
      return kind === undefined ? [] : [{ kind, command }];
    });
}
