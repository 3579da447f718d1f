// Where a graph's nodes go. d3-force is deterministic, so a graph looks the same to everyone.
import * as d3 from "d3-force";
import type { Graph } from "./values";

export interface Layout {
  places: [x: number, y: number][];
  width: number;
  height: number;
}

const MARGIN = 34;

export function layOut({ nodes, edges }: Graph, roomy: boolean): Layout {
  const spacing = roomy ? 1.5 : 1;
  const density = Math.max(1, Math.sqrt(edges.length / Math.max(nodes, 1)));
  const bodies = Array.from({ length: nodes }, (): d3.SimulationNodeDatum => ({}));
  const links = edges.map(([source = 0, target = 0]) => ({ source, target }));
  d3.forceSimulation(bodies)
    .force("link", d3.forceLink(links).distance(62 * spacing * density))
    .force("charge", d3.forceManyBody().strength(-260 * spacing))
    .force("collide", d3.forceCollide(26 * spacing))
    .force("x", d3.forceX().strength(0.05))
    .force("y", d3.forceY().strength(0.14))
    .stop()
    .tick(300);
  const [xs, ys] = [bodies.map(({ x = 0 }) => x), bodies.map(({ y = 0 }) => y)];
  const [left, top] = [Math.min(0, ...xs) - MARGIN * spacing, Math.min(0, ...ys) - MARGIN];
  return {
    places: bodies.map(({ x = 0, y = 0 }) => [x - left, y - top]),
    width: Math.max(0, ...xs) + MARGIN * spacing - left,
    height: Math.max(0, ...ys) + MARGIN - top,
  };
}
