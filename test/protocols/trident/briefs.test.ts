import { expect, test } from 'vitest';
import { REQUEST, rehearse } from './rehearsal.ts';
import { mustFix, refusal, scoring } from './replies.ts';

/** Three versions, then every round up to the third strike. Each thing said has a marker of its own. */
function longCourse() {
  const generator = [1, 2, 3].map((number) => ({
    design: `DESIGN-${number}`,
    changes: number === 3 ? 'Mended OPINION-design' : `CHANGES-${number}`,
    declined: number === 3 ? ['Part of OPINION-design'] : [],
    skills: ['lists', 'imagined'],
    context: { checklist: ['CHECKLIST-ITEM'] },
  }));
  return rehearse('auto', {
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
  });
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
  expect(brief('r3')).not.toContain('FAULT');
  expect(brief('r3.2')).toMatch(/FAULT-3.*OPINION-2/s);
});

test('the Generator is shown the skills, and those it chose that exist go to both reviewers', async () => {
  const { turns, file } = await longCourse();
  const reviews = turns.filter(({ job }) => job.startsWith('review'));

  expect(turns[0].brief).toContain('- lists: How lists work (/skills/lists/SKILL.md)');
  expect(new Set(reviews.map(({ skills }) => skills.join()))).toEqual(new Set(['lists']));
  expect(file('generator.md')).toContain('- Skills: [lists]');
});
