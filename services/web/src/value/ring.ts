import type { Layout } from "./layout";

/** Nodes on a circle, where they stay put while edges change. */
export function ring(nodes: number): Layout {
  const radius = Math.max(80, nodes * 8);
  const centre = radius + 40;
  const places = Array.from({ length: nodes }, (_, node): [number, number] => {
    const angle = (2 * Math.PI * node) / nodes;
    return [centre + radius * Math.sin(angle), centre - radius * Math.cos(angle)];
  });
  return { places, width: 2 * centre, height: 2 * centre };
}
