// Where a graph's nodes go. d3-force is deterministic, so a graph looks the same to everyone.
import * as d3 from "d3-force";
import type { Graph } from "./values";

export interface Layout {
  places: [x: number, y: number][];
  width: number;
  height: number;
}

const MARGIN = 34;

/** An edge that passes this near a node's centre seems to touch the node. */
const CLEARANCE = 26;

/** Each start winds the nodes on a spiral, by its own angle. */
const TURNS = [Math.PI * (3 - Math.sqrt(5)), 1, 1.7, 2.9, 0.6, 2.1];
const MOST_NODES_RETRIED = 40;

function settle({ nodes, edges }: Graph, roomy: boolean, turn: number): Layout {
  const spacing = roomy ? 1.5 : 1;
  const density = Math.max(1, Math.sqrt(edges.length / Math.max(nodes, 1)));
  const bodies = Array.from({ length: nodes }, (_, node) => {
    const radius = 10 * Math.sqrt(0.5 + node);
    return { x: radius * Math.cos(node * turn), y: radius * Math.sin(node * turn) };
  });
  const links = edges.map(([source = 0, target = 0]) => ({ source, target }));
  d3.forceSimulation(bodies)
    .force("link", d3.forceLink(links).distance(62 * spacing * density))
    .force("charge", d3.forceManyBody().strength(-260 * spacing))
    .force("collide", d3.forceCollide(26 * spacing))
    .force("x", d3.forceX().strength(0.05))
    .force("y", d3.forceY().strength(0.14))
    .stop()
    .tick(300);
  const [xs, ys] = [bodies.map(({ x }) => x), bodies.map(({ y }) => y)];
  const [left, top] = [Math.min(0, ...xs) - MARGIN * spacing, Math.min(0, ...ys) - MARGIN];
  return {
    places: bodies.map(({ x, y }) => [x - left, y - top]),
    width: Math.max(0, ...xs) + MARGIN * spacing - left,
    height: Math.max(0, ...ys) + MARGIN - top,
  };
}

/** How often an edge brushes a node that is not one of its ends. */
function brushes({ edges }: Graph, { places }: Layout): number {
  return edges.flatMap(([from = 0, to = 0]) => {
    const [[x1, y1], [x2, y2]] = [places[from] ?? [0, 0], places[to] ?? [0, 0]];
    const [dx, dy] = [x2 - x1, y2 - y1];
    return places.filter(([x, y], node) => {
      const along = ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy);
      const apart = Math.hypot(x1 + along * dx - x, y1 + along * dy - y);
      return node !== from && node !== to && along > 0 && along < 1 && apart < CLEARANCE;
    });
  }).length;
}

/** Forces can jam with a node on an edge, so a small graph gets the clearest of several starts. */
export function layOut(graph: Graph, roomy: boolean): Layout {
  const turns = graph.nodes <= MOST_NODES_RETRIED ? TURNS : TURNS.slice(0, 1);
  return turns
    .map((turn) => settle(graph, roomy, turn))
    .reduce((best, next) => (brushes(graph, next) < brushes(graph, best) ? next : best));
}
