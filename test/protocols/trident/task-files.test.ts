import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applicable } from '../../../protocols/trident/rules/dimensions.ts';
import { applyLogFile, parseApplyLog } from '../../../protocols/trident/task/apply-log.ts';
import { newChecklist, progressOf, tickChecklist } from '../../../protocols/trident/task/checklist.ts';
import { parseScoreTable, scoreTable } from '../../../protocols/trident/task/generator-file.ts';
import { nested, section } from '../../../protocols/trident/task/markdown.ts';
import {
  arbiterFile,
  discriminatorFile,
  parseArbiterFile,
  parseDiscriminatorFile,
} from '../../../protocols/trident/task/reviewer-files.ts';
import { designSection, plannedFiles } from '../../../protocols/trident/task/version.ts';
import { anyMixture } from '../../support/pieces.ts';
import { anyCase } from '../../support/writing.ts';

const anyProse = anyMixture('\n# ', '\n## Round 2', '\n### ', '\n```', '\n~~~~', '\n- ', '|', '\r\n');
const anyEntry = fc.record({ title: fc.lorem(), body: anyProse.map((prose) => nested(`Said ${prose}`, 3)) });
const anyEntries = fc.array(anyEntry, { minLength: 1, maxLength: 2 });

test('arbiter.md reads back as it was written, whatever the reviews say', () => {
  fc.assert(
    fc.property(anyEntries, (arbiterLog) => {
      expect(parseArbiterFile(arbiterFile({ slug: 'a', arbiterLog }))).toEqual(arbiterLog);
    }),
  );
});

test('discriminator.md reads back as it was written', () => {
  const anyItems = fc.array(
    fc.tuple(fc.constantFrom('', '## ', '- ', '``` ', '| '), fc.lorem()).map((parts) => parts.join('')),
  );
  const anyKnowledge = fc.record({
    facts: anyItems,
    patterns: anyItems,
    assessments: anyEntries,
    blindSpots: anyItems,
    otherSections: anyEntries,
  });
  fc.assert(
    fc.property(anyKnowledge, (knowledge) => {
      expect(parseDiscriminatorFile(discriminatorFile({ slug: 'a', knowledge }))).toEqual(knowledge);
    }),
  );
});

test('apply-log.md gives back the rounds that have begun, and no others', () => {
  const anyRound = anyEntry.map(({ body }) => section(3, 'Discriminator Review', body));
  const anyLog = fc.record({ lead: fc.lorem(), rounds: fc.array(anyRound, { minLength: 1, maxLength: 3 }) });
  fc.assert(
    fc.property(anyLog, fc.constantFrom('implementing', 'done'), (log, status) => {
      expect(parseApplyLog(applyLogFile({ slug: 'a', design: { status } }, log))).toEqual(log);
    }),
    {
      examples: [
        [{ lead: 'a', rounds: ['### Implementation\n\nOne test (skipped) needs a browser.'] }, 'done'],
      ],
    },
  );
});

test('a table of scores reads back in any case', () => {
  const anyScore = fc.integer({ min: 2, max: 20 }).map((halves) => halves / 2);
  const anyScores = fc.dictionary(fc.constantFrom(...applicable(true)), anyScore, { minKeys: 1 });
  fc.assert(
    fc.property(fc.array(anyScores), anyCase, (columns, spell) => {
      const scoreHistory = columns.map((scores, index) => ({ version: index + 1, scores, verdict: '-' }));
      expect(parseScoreTable(spell(scoreTable({ visual: true, scoreHistory })))).toEqual(scoreHistory);
    }),
  );
});

test('a design’s files reach tasks.md, and only those that changed are ticked', () => {
  const anyFile = fc.record({ path: fc.stringMatching(/^[ab][ab./_*-]{0,4}$/), change: fc.lorem() });
  const anyFiles = fc.uniqueArray(anyFile, { selector: ({ path }) => path });
  fc.assert(
    fc.property(anyProse, anyFiles, fc.nat(10), (prose, files, most) => {
      const version = { number: 1, title: 'a', body: designSection({ design: prose, files }) };
      const task = { slug: 'a', design: { title: 'a', versions: [version] } };
      const changed = files.slice(0, most);
      const checklist = tickChecklist(
        { ...task, checklist: newChecklist(task) },
        { files: changed, checks: [] },
        false,
      );

      expect(plannedFiles(version)).toEqual(files);
      expect(progressOf({ checklist })).toEqual({ ticked: changed.length, total: files.length + 2 });
    }),
  );
});
