// Where the map's labs, arrows and labels go.
import { Graph, graphlib, layout } from "@dagrejs/dagre";
import { sidesOf } from "./reductions";
import type { Reduction } from "./types";

export interface Box {
  x: number;
  y: number;
  width: number;
}

export interface MapLayout {
  width: number;
  height: number;
  labs: (Box & { name: string })[];
  arrows: (Box & { reduction: Reduction; line: string })[];
}

const widthOf = (text: string, least: number) => Math.max(least, text.length * 9 + 24);

/** The reductions, in groups that share no lab. */
export function islandsOf(reductions: Reduction[]): Reduction[][] {
  const graph = new Graph();
  for (const { source_lab, target_lab } of reductions) graph.setEdge(source_lab, target_lab);
  return graphlib.alg
    .components(graph)
    .map((labs) => reductions.filter(({ source_lab }) => labs.includes(source_lab)));
}

/** dagre places the label of an edge from a lab to itself, but gives it no usable line. */
function loop({ x, y, width }: Box, label: Box): string {
  return `M${x + width / 2},${y - 9} H${label.x} V${y + 9} H${x + width / 2}`;
}

export function layOut(reductions: Reduction[]): MapLayout {
  const graph = new Graph({ multigraph: true });
  graph.setGraph({ ranksep: 56, nodesep: 32, edgesep: 24, marginx: 16, marginy: 16 });
  const edges = reductions.map((reduction, index) => {
    const [v, w] = sidesOf(reduction);
    for (const lab of [v, w]) graph.setNode(lab, { width: widthOf(lab, 100), height: 40 });
    const edge = { v, w, name: String(index) };
    graph.setEdge(edge, { width: widthOf(reduction.name, 120), height: 52, labelpos: "c" });
    return { edge, reduction };
  });
  layout(graph);
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    labs: graph.nodes().map((name) => ({ ...(graph.node(name) as Box), name })),
    arrows: edges.map(({ edge, reduction }) => {
      const placed = graph.edge(edge) as Box & { points: Box[] };
      const line =
        edge.v === edge.w
          ? loop(graph.node(edge.v) as Box, placed)
          : `M${placed.points.map(({ x, y }) => `${x},${y}`).join(" L")}`;
      return { ...placed, reduction, line };
    }),
  };
}
