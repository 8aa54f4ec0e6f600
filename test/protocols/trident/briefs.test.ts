import { expect, test } from 'vitest';
import { FOREIGN } from './foreign-folder.ts';
import { mustFix, refusal, scoring } from './replies.ts';
import { playTrident } from './scripted.ts';

const REQUEST = 'Write the work down';
const SKILL = {
  '.agents/skills/lists/SKILL.md': '---\nname: lists\ndescription: How lists work\n---\nSKILL-TEXT\n',
};

let played = null;

/** The tests share one run. What they read of it is kept, since its folder goes with the first test. */
function longCourse() {
  played ??= playLongCourse().then(({ turns, briefs, file, dir }) => {
    const files = { 'arbiter.md': file('arbiter.md'), 'generator.md': file('generator.md') };
    return { turns, briefs, dir, file: (name) => files[name] };
  });
  return played;
}

/** Three versions, then every round up to the third strike. Each thing said has a marker of its own. */
function playLongCourse() {
  const generator = [1, 2, 3].map((number) => ({
    design: `DESIGN-${number}`,
    changes: number === 3 ? 'Mended OPINION-design' : `CHANGES-${number}`,
    declined: number === 3 ? ['Part of OPINION-design'] : [],
    skills: ['lists', 'imagined'],
    context: { checklist: ['CHECKLIST-ITEM'] },
  }));
  return playTrident(
    'auto',
    {
      generator,
      discriminator: [
        {
          ...mustFix('FAULT-1'),
          ...scoring({ safety: 7 }),
          knowledge: { facts: ['FACT'], blind_spots: ['SPOT'] },
        },
      ],
      arbiter: [refusal('OPINION-design')],
      codeDiscriminator: [{}, mustFix('FAULT-2'), mustFix('FAULT-3')],
      codeArbiter: [1, 2, 3, 4, 5].map((number) => refusal(`OPINION-${number}`)),
    },
    { task: REQUEST, files: SKILL },
  );
}

test('no brief of an Arbiter’s holds an earlier opinion, even as the Generator retells it', async () => {
  const { briefs, file } = await longCourse();

  expect(briefs('arbiter')).toHaveLength(8);
  expect(briefs('arbiter').filter((brief) => /OPINION|ACCOUNT/.test(brief))).toEqual([]);
  expect(file('arbiter.md').match(/MUST FIX: OPINION/g)).toHaveLength(6);
});

test('every review is given the request, the checklist and only the latest design, in under 200 lines', async () => {
  const reviews = (await longCourse()).turns.filter(({ job }) => job.startsWith('review'));

  for (const { label, brief } of reviews) {
    expect(brief).toContain(REQUEST);
    expect(brief).toContain('CHECKLIST-ITEM');
    expect(brief.match(/DESIGN-\d/g)).toEqual([`DESIGN-${label.startsWith('v') ? label[1] : 3}`]);
    expect(brief).not.toMatch(/\{\{|undefined|\[object/);
    expect(brief.split('\n').length).toBeLessThan(200);
  }
});

test('a continuation adds the last review, the changes and what is known, and drops what was settled', async () => {
  const [first, second, third] = (await longCourse()).briefs('discriminator');

  expect(first).not.toMatch(/Your last review|What you knew/);
  expect(second).toMatch(/\| Safety \| 7 \|.*FAULT-1.*CHANGES-2.*FACT.*SPOT/s);
  expect(third).not.toContain('FAULT-1');
});

test('the first review of code is blind to the Generator’s account, and a later one is told the changes', async () => {
  const [first, second] = (await longCourse()).briefs('discriminator').slice(3);

  expect(first).toContain('work.txt (added');
  expect(first).not.toContain('ACCOUNT');
  expect(second).toContain('ACCOUNT of r1.2');
});

test('round 3 gives the Arbiter the issue counts, and the Generator both reviews that it has not seen', async () => {
  const { turns } = await longCourse();
  const brief = (label) => turns.find((turn) => turn.label === label).brief;

  expect(brief('r3')).toMatch(/Round 1: FAIL, with 1 must-fix.*Round 2: FAIL.*"scores"/s);
  // It is told none of the faults, except to rule on the one that nobody has closed.
  expect(
    brief('r3')
      .split('## Open findings to rule on')
      .map((part) => part.match(/FAULT-\d/g)),
  ).toEqual([null, ['FAULT-3']]);
  expect(brief('r3.2')).toMatch(/FAULT-3.*OPINION-2/s);
});

test('the Generator is shown the skills, and those it chose that exist go to both reviewers', async () => {
  const { turns, briefs, file, dir } = await longCourse();
  const arbiters = turns.filter(({ role, job }) => role === 'arbiter' && job.startsWith('review'));

  expect(turns[0].brief).toContain(`- lists: How lists work (${dir}/.agents/skills/lists/SKILL.md)`);
  // A conversation is given a skill once, when it begins.
  for (const brief of [briefs('discriminator')[0], ...arbiters.map((turn) => turn.brief)]) {
    expect(brief.match(/^## Skill: .*|SKILL-TEXT/gm)).toEqual(['## Skill: lists', 'SKILL-TEXT']);
  }
  expect(file('generator.md')).toContain('- Skills: [lists]');
});

test('the skills of a design go to every role that begins its work in apply', async () => {
  const files = { ...SKILL, '.trident/work/generator.md': FOREIGN.replace('Skills: []', 'Skills: [lists]') };
  const { turns } = await playTrident('apply', {}, { files });

  expect(turns.map(({ brief }) => brief.includes('SKILL-TEXT'))).toEqual([true, true, true]);
});
