import { type Candidate, prompts } from 'enbanc';
import { EMPHASIS } from '../replies/design.ts';
import { applicable, DIMENSIONS } from '../rules/dimensions.ts';
import { nested } from '../task/markdown.ts';
import type { Task } from '../task/task.ts';
import { currentVersion, designIn } from '../task/version.ts';

const MOST_FILES = 40;

/** What every brief may show. It has the latest design only, and none of what was said about it. */
export function taskView({ design }: Task, visual = design.visual): object {
  const version = currentVersion(design);
  const dimensions = applicable(visual);
  return {
    request: prompts.fenced(design.request),
    version: version.number,
    design: prompts.fenced(designIn(version), 'markdown'),
    context: nested(design.context, 2),
    language: design.language,
    visual,
    emphasis: Object.hasOwn(EMPHASIS, design.taskType) ? EMPHASIS[design.taskType] : null,
    dimensions: dimensions.map((dimension) => DIMENSIONS[dimension]),
    // Placeholders rather than figures, which a model would lean towards.
    scoresSketch: `{${dimensions.map((dimension) => `"${dimension}": <1 to 10>`).join(', ')}}`,
  };
}

/** No diff: reviewers open the files, and a brief stays short. */
export function workView(candidate: Candidate): object {
  return { files: prompts.fileList(candidate.files, MOST_FILES), checks: prompts.checkViews(candidate) };
}
