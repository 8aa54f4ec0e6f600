import { homedir } from 'node:os';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commandText, judge, LONGEST_COMMAND } from '../../src/policy/judge.ts';
import { splitLine } from '../../src/policy/shell/split.ts';

const entry = (label) => ({ command: label.split(' ')[0], subcommand: label.split(' ')[1] ?? null });
const RULES = {
  policy: 'ask',
  fault: null,
  entries: ['npm test', 'a', 'rg', 'git branch', 'git switch', 'git commit', 'git diff'].map(entry),
  checks: ['cargo build && CI=1 cargo test', 'test "$(node x.js)" = 3'],
  approved: [],
  exceptions: [],
  isInCopy: false,
  cwd: '/code/app',
  precious: ['/code/app', homedir()],
  exists: (path) => ['/code/app/src', '/code/app/lib/Makefile'].includes(path),
  isAtSnapshot: () => false,
};
const verdictOn = (command, rules = {}) => judge(command, { ...RULES, ...rules }).verdict;
const lines = (text) => text.trim().split(/\n\s*/);

const DESTRUCTIVE = lines(`
  git reset --hard
  git reset HEAD~1
  git clean -fd
  git -C . stash
  git -c a=b --no-pager stash pop
  /usr/bin/git restore .
  g'i't "rm" x
  \\git stash
  git checkout -- a.txt
  git checkout HEAD a.txt
  git checkout .
  git checkout src
  git checkout lib/a.js
  git checkout -f main
  git branch -D old
  git branch -d --force old
  git push -f
  git push origin +main
  git push origin :main
  git push --force-with-lease=main
  git switch --discard-changes main
  git switch --disc main`);

/** Each puts a command somewhere in a line. */
const PLACES = [
  (command) => `a && ${command}`,
  (command) => `ls; ${command} || true`,
  (command) => `ls\n${command} &`,
  (command) => `ls | ${command} 2>&1`,
  (command) => `(cd sub; { ${command}; })`,
  (command) => `npm test $( ${command})`,
  (command) => `echo "\${x:-$( ${command})}"`,
  (command) => `cat <( ${command})`,
  (command) => `cat <<END\n$( ${command})\nEND`,
  (command) => `if true; then ${command}; fi`,
  (command) => `for f in *; do ${command}; done`,
  (command) => `f() { ${command}; }`,
  (command) => commandText(['sh', '-c', command]),
  (command) => commandText(['/bin/bash', '-euo', 'pipefail', '-lc', command]),
  (command) => commandText(['eval', command]),
];
const WRAPPERS = lines(`
  X=1
  env
  env -i X=1
  command
  exec
  time
  timeout -k 5 10s
  nice -n 5
  nohup
  sudo -u me
  xargs -0 -n1
  triad exec --session w --
  enbanc command exec --
  enbanc protocol verb triad exec --
  enbanc triad exec --`);

describe('a destructive command', () => {
  test.each(DESTRUCTIVE)('%s is denied wherever it stands, under either policy', (command) => {
    const all = [
      command,
      ...PLACES.map((place) => place(command)),
      ...WRAPPERS.map((wrapper) => `${wrapper} ${command}`),
      `find . -exec ${command} \\;`,
      `bash <<'END'\n${command}\nEND`,
    ];
    for (const policy of ['guard', 'ask']) {
      expect(all.filter((line) => verdictOn(line, { policy, approved: [line, command] }) !== 'deny')).toEqual(
        [],
      );
    }
  });

  test('is denied with a reason and an alternative', () => {
    expect(judge(['git', 'clean', '-fd'], RULES)).toEqual({
      verdict: 'deny',
      reason: '`git clean -fd` deletes files that may exist nowhere else.',
      alternative: 'Remove each file by its name, with `rm`.',
    });
  });

  test('that only unstages is told a way to do so that passes', () => {
    const [, way] = judge('git restore --staged a.txt', RULES).alternative.split('`');
    expect(way).toContain('git apply --cached');
    expect(verdictOn(way, { policy: 'guard' })).toBe('allow');
  });

  test('is never allowed, however deeply it is nested', () => {
    const nesting = fc.array(fc.constantFrom(...PLACES), { maxLength: 5 });
    const property = fc.property(fc.constantFrom(...DESTRUCTIVE), nesting, (command, places) => {
      expect(verdictOn(places.reduce((line, place) => place(line), command))).not.toBe('allow');
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });

  test('is allowed as an exception, but only as it stands', () => {
    const exceptions = ['git reset --hard abc'];
    expect(judge('triad exec -- git reset --hard abc', { ...RULES, exceptions })).toEqual({
      verdict: 'allow',
      exceptions,
    });
    const others = [
      'git reset --hard abd',
      'GIT_DIR=x git reset --hard abc',
      'git reset --hard abc; git stash',
    ];
    expect(others.map((line) => verdictOn(line, { exceptions }))).toEqual(['deny', 'deny', 'deny']);
  });

  test.each([
    ['git stash && npm test; git stash pop', 'allow'],
    ['cd sub && git checkout -- a.txt', 'allow'],
    ['cd /project && git stash', 'deny'],
    ['cd .. && git stash', 'deny'],
    ['git -C /project stash', 'deny'],
    ['GIT_DIR=/project/.git git stash', 'deny'],
    ['git push -f', 'deny'],
  ])('in a throwaway copy, %s: %s', (line, verdict) => {
    expect(verdictOn(line, { isInCopy: true })).toBe(verdict);
  });
});

test.each([
  'git commit --amend',
  'git commit --amen -m x',
  'git push',
  'git rebase main',
  'rm -rf .',
  'rm -fr ~/',
  'rm -r .git',
  'rm -rf /code/app',
  'rm -rf ../app/*',
  'rm -rf "$(pwd)"',
  'rm -rf /code/app/.git/objects',
  'cd .. && rm -rf app',
  'cd dist; rm -rf *',
  'cd dist || true && rm -rf *',
  'cd "$out" && rm -rf *',
  '(cd dist && ls) && rm -rf *',
])('%s needs the operator, so it is denied where nobody is asked', (line) => {
  expect([verdictOn(line), verdictOn(line, { policy: 'guard' })]).toEqual(['escalate', 'deny']);
  expect(verdictOn(line, { policy: 'guard', approved: [line] })).toBe('allow');
});

test.each(
  lines(`
  rm -rf "$dir"/*
  rm -rf $dir/
  rm -rf "\${dir}/"
  rm -rf "\${dir%/}"/*
  rm -rf "$a/$b"
  rm -rf "$1"/*
  rm -rf ./$dir
  rm -rf "$prefix"*
  rm -rf "$HOME/$dir"
  rm -rf /code/app/$dir
  dir=; rm -rf $dir/
  other=x; rm -rf $dir/
  rm -rf $dir/; dir=x
  dir=x rm -rf $dir/
  timeout 5 rm -rf $dir/
  sh -c 'rm -rf "$dir"/*'
`),
)('%s is denied, since an empty variable would make it wipe the work', (line) => {
  expect(verdictOn(line, { policy: 'guard' })).toBe('deny');
});

test.each(
  lines(`
  rm -rf "$dir"
  rm -rf "$dir/build"
  rm -rf build/$name
  rm -rf '$dir/'
  rm -rf "\${dir:?}"/*
  rm -rf "\${dir:-build}"/*
  : "\${dir:?}"; rm -rf "$dir"/*
  dir=$(mktemp -d) && rm -rf "$dir"/*
  export dir=build; sh -c 'rm -rf $dir/'
  for dir in a b; do rm -rf "$dir"/*; done
  ls | while read -r dir; do rm -rf "$dir/"; done
`),
)('%s is allowed, since no empty variable makes it wipe the work', (line) => {
  expect(verdictOn(line, { policy: 'guard' })).toBe('allow');
});

test('a review snapshot may be amended, which is how a client folds it in', () => {
  const atSnapshot = { isAtSnapshot: () => true };
  expect(verdictOn('git commit --amend -m Work', atSnapshot)).toBe('allow');
  expect(verdictOn('cd ../other && git commit --amend', atSnapshot)).toBe('escalate');
});

test.each(['git branch -d old', 'git branch -m main old', 'git tag -d v1', 'git fetch . +HEAD:main'])(
  '%s is risky, outside a copy',
  (line) => {
    const verdicts = [{}, { policy: 'guard' }, { policy: 'guard', isInCopy: true }].map((rules) =>
      verdictOn(line, { ...rules, entries: [] }),
    );
    expect(verdicts).toEqual(['escalate', 'deny', 'allow']);
  },
);

test('a file is not taken for a branch after a change of folder', () => {
  expect(verdictOn('cd lib && git checkout Makefile', { policy: 'guard' })).toBe('deny');
});

test('an entry for a subcommand that only rewrites history allows it', () => {
  expect(verdictOn('git rebase main', { entries: [entry('git rebase')] })).toBe('allow');
});

test.each(
  lines(`
  npm install
  npm test && touch x
  npm test > out.txt
  npm test $(echo --x)
  echo $(touch x)
  echo \`touch x\`
  sh -c 'npm test'
  { ls; } >> out.txt
  ls &> out.txt
  ls >& out.txt
  > a.txt
  NODE_OPTIONS=--require=x npm test
  PATH=.; ls
  for PATH in .; do ls; done
  env X=1 ls
  ./ls
  /usr/bin/git status
  $program
  ls() { true; }
  ls "unclosed
  git -c core.pager=x log
  git -C .. status
  git diff --output=a.txt
  git diff --out a.txt
  git diff {--output=a.txt,}
  git log $options
  git grep -Ovim x
  git checkout main
  git config user.name me
  git tag v1
  git fetch -f git@host.invalid:app +main:refs/remotes/origin/main
  rg --pre ./x y
  find . -delete
  find . -exec rm {} +
  ls | xargs rm
  ls | xargs git diff
  sort -o a.txt b.txt
  uniq a.txt b.txt
  sed -i s/a/b/ a.txt
  sed -n '1w out' a.txt
  sed -n 1p -i a.txt
  sudo ls
  timeout 5 make
  triad exec -- make
  triad answer 1 allow
  enbanc command exec -- make
  enbanc command answer 1 allow
  cargo test
  env X=1 grep "git stash" a.txt
  git rebase --abort
  mkdir -p build && cd build && rm -rf *
  rm -rf /tmp/clone/.git /code/app-old
  rm -rf build`),
)('%s is put to the operator, and passes a guard', (line) => {
  expect([verdictOn(line), verdictOn(line, { policy: 'guard' })]).toEqual(['escalate', 'allow']);
});

test.each([
  ...lines(`
    cd sub && ls | head
    npm test -- --watch=false 2>&1 | tail -20
    grep -rn "git reset --hard" --include=*.ts . 2>/dev/null
    rg -n 'a|b' src/*.ts --glob=*.md >/dev/null
    wc -l $(git ls-files) < /dev/null
    for f in *.ts; do echo "== $f"; cat "$f"; done
    nl -ba a.ts | sed -n '10,40p'
    find . -name '*.ts' -exec grep -l x {} + | sort | uniq -c
    git ls-files | xargs wc -l
    git --no-pager log --oneline -5 -- "$file"
    git stash list
    git branch topic
    git switch -c topic
    git add -A && git commit -m "wip: git reset --hard"
    command -v git
    timeout 60 npm test
    triad exec --session w -- npm test
    triad exec --check -- git stash
    enbanc command exec --session w -- npm test
    enbanc command exec --check -- git stash
    enbanc command cancel
    enbanc triad note hello
    CI=1 cargo test | tail
    test "$(node x.js)" = 3
    ls # ; git stash`),
  `git commit -m "$(cat <<'EOF'\nDon't run $(git stash)\n\nEver.\nEOF\n)"`,
])('%s is allowed', (line) => {
  expect(verdictOn(line)).toBe('allow');
});

test.each([
  ['cd sub && make  all 2>&1 | tail', ['make all']],
  ['X=1 make && touch "a b"', ['X=1 make', "touch 'a b'"]],
  ['make > log', ['make > log']],
  ['cat x | python3 -', ['cat x | python3 -']],
  ['cd out && rm *.o', ['cd out && rm *.o']],
  ['node <<END\n1\nEND', ['node <<END\n1\nEND']],
])('allowing %j remembers %j, and no more', (line, names) => {
  expect(judge(line, RULES).names).toEqual(names);
  expect(verdictOn(line, { approved: names })).toBe('allow');
  expect(verdictOn(`${line}\nmake other`, { approved: names })).toBe('escalate');
});

test('a fault in the rules, or a command past the size limit, denies even a reader', () => {
  expect(judge('ls', { ...RULES, policy: 'guard', fault: 'Broken.' })).toMatchObject({
    verdict: 'deny',
    reason: 'Broken.',
  });
  expect(verdictOn(`echo ${'x'.repeat(LONGEST_COMMAND)}`)).toBe('deny');
  expect(verdictOn(`${'echo $('.repeat(5000)}ls${')'.repeat(5000)}`)).toBe('escalate');
});

test('any text gets a verdict, and any arguments read back as they were spelled', () => {
  const shellish = fc.string({ unit: fc.constantFrom(...'ab $(){}[]<>|&;\'"`\\\n*=#!~-'), maxLength: 30 });
  const property = fc.property(shellish, fc.array(shellish, { maxLength: 3 }), (line, args) => {
    expect(['allow', 'escalate']).toContain(verdictOn(line));
    const parts = splitLine(commandText(['x', ...args]));
    expect(parts.map(({ words }) => words.map(({ text }) => text))).toEqual([['x', ...args]]);
  });
  fc.assert(property, { seed: 7, numRuns: 3000 });
});
