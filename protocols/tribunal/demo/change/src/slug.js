/** Turns a post's title into the name of its file. */
export function slugify(title) {
  const plain = title.normalize('NFD').toLowerCase();
  const folded = plain.replace(/\p{M}/gu, '');
  return folded.replace(/\s+/g, '-') || 'untitled';
}
