// The part of dagre that the page uses.
interface Point { x: number; y: number }
interface Size { width: number; height: number }

export class Graph {
  setGraph(options: { rankdir: string; nodesep: number; ranksep: number; edgesep: number }): void;
  setNode(name: string, size: Size): void;
  setEdge(from: string, to: string, label: Size & { labelpos: string }): void;
  graph(): Size;
  node(name: string): Point & Size;
  edge(from: string, to: string): Point & { points: Point[] };
}

export function layout(graph: Graph): void;
