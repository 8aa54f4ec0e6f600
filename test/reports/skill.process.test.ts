import { expect, test } from 'vitest';
import { makeProject } from '../support/project.ts';

const SKILL = '.agents/skills/enbanc-review/SKILL.md';

test('init --skill writes the skill alone, and keeps an edited one unless it is forced', async () => {
  const project = makeProject();
  project.write({ 'enbanc.toml': null });
  project.commit('Drop the config');
  expect(await project.json('init', '--skill')).toMatchObject({ change: 'created' });
  expect(project.git('status', '--short', '--untracked-files=all')).toBe(`?? ${SKILL}`);
  expect(project.read(SKILL)).toMatch(/^---\nname: enbanc-review\n/);
  expect(await project.json('init', '--skill')).toMatchObject({ change: 'unchanged' });

  project.write({ [SKILL]: 'Mine\n' });
  expect(await project.enbanc('init', '--skill')).toMatchObject({ exitCode: 2 });
  expect(project.read(SKILL)).toBe('Mine\n');
  expect(await project.json('init', '--skill', '--force')).toMatchObject({ change: 'replaced' });
});

test('--dir chooses the folder, and needs --skill', async () => {
  const project = makeProject();
  expect(await project.enbanc('init', '--dir', 'skills')).toMatchObject({ exitCode: 2 });
  await project.enbanc('init', '--skill', '--dir', 'skills');
  expect(project.read('skills/enbanc-review/SKILL.md')).toContain('--headless');
});
