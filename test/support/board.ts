/** The rows of one of a board's tables, each as its mark and its cells on one line. */
export function tableIn({ tables }, title) {
  return tables
    .find((table) => table.title === title)
    .rows.map(({ mark, cells }) => [mark, ...cells].join(' '));
}
