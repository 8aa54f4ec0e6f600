import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const API_TYPES = ['src/api/protocol.ts', 'src/api/flags.ts'];

/** What each layer may import, beside itself and `src/base`. */
const ALLOWED = {
  'src/cli': ['src', 'ui', 'runners', 'themes', 'package.json'],
  ui: ['src', 'themes', 'package.json'],
  'src/testing': ['src'],
  'src/calibration': ['src/engine', 'src/evidence', 'src/host', 'src/runs', 'src/workspace'],
  'src/host': [
    'src/api',
    'src/config',
    'src/engine',
    'src/evidence',
    'src/github',
    'src/policy',
    'src/reports',
    'src/runs',
    'src/workspace',
    'runners',
  ],
  'src/api': [
    'protocols',
    'src/config',
    'src/engine',
    'src/evidence',
    'src/github/issues.ts',
    'src/reports',
    'src/workspace',
  ],
  'src/reports': ['src'],
  'src/runs': ['src', 'runners'],
  'src/config': ['runners/agents/project-files.ts', 'src/engine', ...API_TYPES],
  'src/github': ['src/workspace', 'src/engine/plan.ts'],
  'src/evidence': ['src/workspace', 'src/engine/vocabulary.ts', 'src/engine/evidence-vocabulary.ts'],
  'src/workspace': [
    'runners/agents/project-files.ts',
    'src/engine/vocabulary.ts',
    'src/engine/evidence-vocabulary.ts',
  ],
  'src/policy': ['src/engine'],
  'src/engine': [],
  'src/base': [],
  runners: [],
  themes: [],
};
const PROTOCOLS = readdirSync('protocols');
/** A review and best-of have Tribunal's judges, with their prompts and their rubric. The queue's demo has its meta-judge. */
const BUILT_ON = {
  'protocols/review': ['protocols/tribunal'],
  'protocols/best-of': ['protocols/tribunal'],
  'protocols/queue': ['protocols/tribunal/demo'],
};

function sourcesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => join(folder, name));
}

function importsOf(file) {
  return [
    ...readFileSync(file, 'utf8').matchAll(
      /(?:^(?:import|export|\})[^;'`]*? from |^import |import\()'([^']+)'/gm,
    ),
  ].map(([, name]) => name);
}

function filesImportedBy(file) {
  return importsOf(file).flatMap((name) => {
    if (name === 'enbanc') return 'src/api/index.ts';
    return name.startsWith('.') ? join(dirname(file), name) : [];
  });
}

function isIn(path, roots) {
  return roots.some((root) => `${path}/`.startsWith(`${root}/`));
}

test.each(Object.entries(ALLOWED))('%s imports only downward', (layer, allowed) => {
  const strays = sourcesIn(layer).flatMap((file) =>
    filesImportedBy(file)
      .filter((target) => !isIn(target, [layer, 'src/base', ...allowed]))
      .map((target) => `${file} imports ${target}`),
  );
  expect(strays).toEqual([]);
});

test.each([...PROTOCOLS.map((name) => `protocols/${name}`), 'examples'])(
  '%s imports nothing of Enbanc’s but `enbanc`',
  (folder) => {
    const strays = sourcesIn(folder).flatMap((file) =>
      importsOf(file)
        .filter((name) => {
          if (name.startsWith('.'))
            return !isIn(join(dirname(file), name), [folder, ...(BUILT_ON[folder] ?? [])]);
          // A demo's agent is a program of its own, which plays against the protocol.
          if (isIn(file, [`${folder}/demo`])) return name === 'enbanc';
          return /^(enbanc\/|zod)/.test(name);
        })
        .map((name) => `${file} imports ${name}`),
    );
    expect(strays).toEqual([]);
  },
);

test('no import runs in a circle, not even one of types', () => {
  const done = new Set();
  const circles = [];
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' → '));
    if (path.includes(file) || done.has(file) || !/\.tsx?$/.test(file)) return;
    for (const next of new Set(filesImportedBy(file))) visit(next, [...path, file]);
    done.add(file);
  };
  for (const file of ['src', 'ui', 'runners', 'themes', 'protocols'].flatMap(sourcesIn)) visit(file, []);
  expect(circles).toEqual([]);
});

test('the engine knows no React and starts no process', () => {
  const forbidden = /^(react|ink|zustand|execa|node-pty|node:child_process)$/;
  expect(
    sourcesIn('src/engine').filter((file) => importsOf(file).some((name) => forbidden.test(name))),
  ).toEqual([]);
});

test('no protocol, nor an option of one, is named in the engine, the config or a screen', () => {
  const words = new RegExp(
    `\\b(${[...PROTOCOLS.filter((name) => !['review', 'queue'].includes(name)), 'rubric', 'judge_type', 'mailbox'].join('|')})\\b`,
    'i',
  );
  const files = ['src/engine', 'src/config', 'ui'].flatMap(sourcesIn);
  expect(files.filter((file) => words.test(readFileSync(file, 'utf8')))).toEqual([]);
});

test('a run that skips the launch screen loads no Ink in the terminal’s process', () => {
  const loaded = new Set(['src/cli/commands/run.ts', 'src/cli/commands/review.ts']);
  for (const file of loaded) {
    const atOnce = readFileSync(file, 'utf8').matchAll(
      /^(?:import|export) (?!type )[^;'`]*? from '([^']+)'/gm,
    );
    for (const [, name] of atOnce) {
      expect(name, file).not.toMatch(/^(ink|react)$/);
      if (/^\..*\.tsx?$/.test(name)) loaded.add(join(dirname(file), name));
    }
  }
  expect(loaded).toContain('ui/terminal/relay.ts');
});
