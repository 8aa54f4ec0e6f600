/** Turns a post's title into the name of its file. */
export function slugify(title) {
  return title.trim().toLowerCase().replace(/\s+/g, '-');
}
