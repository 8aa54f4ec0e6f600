import type { Item } from './item.ts';

/** Items of which each waits for the next, and the last for the first. It is empty when there is no cycle. */
export function findCycle(items: Item[]): Item[] {
  // A list of ids is a node too, so that one which many items share is walked once.
  type Node = Item | string[];
  const byId = new Map(items.map((item) => [item.id, item]));
  const edgesOf = (node: Node): Node[] =>
    Array.isArray(node) ? node.flatMap((id) => byId.get(id) ?? []) : [node.after, node.needs];
  const states = new Map<Node, 'entered' | 'left'>();
  const path: { node: Node; edges: Node[] }[] = [{ node: [], edges: items.toReversed() }];

  for (let top = path.at(-1); top; top = path.at(-1)) {
    const next = top.edges.pop();
    if (next === undefined) {
      states.set(top.node, 'left');
      path.pop();
    } else if (states.get(next) === 'entered') {
      const nodes = path.map(({ node }) => node);
      return nodes.slice(nodes.indexOf(next)).flatMap((node) => (Array.isArray(node) ? [] : node));
    } else if (!states.has(next)) {
      states.set(next, 'entered');
      path.push({ node: next, edges: edgesOf(next) });
    }
  }
  return [];
}

/** Such as "T2 waits for T3, which waits for T2". */
export function describeCycle(cycle: Item[]): string {
  const [first, ...others] = cycle.map(({ id }) => id);
  if (others.length === 0) return `${first} waits for itself`;
  const shown = others.length > 6 ? [...others.slice(0, 5), `${others.length - 5} more in turn`] : others;
  return `${first} waits for ${[...shown, first].join(', which waits for ')}`;
}
