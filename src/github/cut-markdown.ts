/** The most characters that GitHub takes in a description, a review or a comment. */
export const MOST_CHARACTERS = 65_536;

const NOTE = '\n\n_Cut here: GitHub takes no more text._';
/** Kept free for what closes a code block and the folds around it. */
const CLOSING_ROOM = 100;

/** Markdown of at most that length. What is open at the cut is closed, so that it cannot swallow what follows. */
export function cutMarkdown(text: string, most: number): string {
  if (text.length <= most) return text;
  const start = text.slice(0, Math.max(0, most - NOTE.length - CLOSING_ROOM));
  // Half a line may be half a code span or half an emoji.
  const kept = start.replace(/\n[^\n]{0,2000}$|[\ud800-\udbff]$/, '');
  return `${kept}${closingOf(kept).slice(0, CLOSING_ROOM)}${NOTE}`;
}

function closingOf(text: string): string {
  let [fence, folds] = ['', 0];
  for (const line of text.split('\n')) {
    const [, marks = '', rest = ''] = /^ {0,3}(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    if (fence) fence = marks.startsWith(fence) && rest.trim() === '' ? '' : fence;
    else if (marks && !rest.includes('`')) fence = marks;
    else folds += line.split('<details').length - line.split('</details>').length;
  }
  return `${fence && `\n${fence}`}${'\n\n</details>'.repeat(Math.max(0, folds))}`;
}
