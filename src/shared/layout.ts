// A tab's splits, as an immutable binary tree. The main process changes it and pages draw it, with the same geometry.
import type { PaneId } from './ids';

export type Edge = 'left' | 'right' | 'top' | 'bottom';

export interface Split {
  axis: 'row' | 'column';
  /** The share of the space that `first` takes. */
  ratio: number;
  first: Layout;
  second: Layout;
}
export type Layout = { pane: PaneId } | Split;

/** In fractions of the tab. */
export interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** In pixels. */
export interface Extent {
  width: number;
  height: number;
}

export interface Divider {
  /** The way from the root to its split: `0` for `first`, `1` for `second`. */
  path: string;
  axis: Split['axis'];
  ratio: number;
  /** The area that it divides. */
  area: Rect;
}

/** Neither side of a split may shrink out of reach. */
export const MIN_RATIO = 0.1;

/** Room for a header with its close button, a few short rows, and the drawer's bar. */
export const LEAST_PANE_PX: Extent = { width: 150, height: 110 };

/** Fractions that differ by less than this are the same edge. */
const EPSILON = 1e-9;

export function clampRatio(ratio: number): number {
  return Math.min(1 - MIN_RATIO, Math.max(MIN_RATIO, ratio));
}

export function panesOf(layout: Layout): PaneId[] {
  return 'pane' in layout ? [layout.pane] : [...panesOf(layout.first), ...panesOf(layout.second)];
}

function mapPanes(layout: Layout, replace: (pane: PaneId) => Layout): Layout {
  if ('pane' in layout) return replace(layout.pane);
  return { ...layout, first: mapPanes(layout.first, replace), second: mapPanes(layout.second, replace) };
}

export function insertBeside(layout: Layout, target: PaneId, edge: Edge, added: PaneId): Layout {
  const axis = edge === 'left' || edge === 'right' ? 'row' : 'column';
  const [first, second] = edge === 'left' || edge === 'top' ? [added, target] : [target, added];
  return mapPanes(layout, (pane) =>
    pane === target ? { axis, ratio: 0.5, first: { pane: first }, second: { pane: second } } : { pane },
  );
}

export function swapPanes(layout: Layout, a: PaneId, b: PaneId): Layout {
  return mapPanes(layout, (pane) => ({ pane: pane === a ? b : pane === b ? a : pane }));
}

/** The layout with only the panes that pass, or nothing if none does. A removed pane's sibling takes its space. */
export function keepPanes(layout: Layout, keep: (pane: PaneId) => boolean): Layout | undefined {
  if ('pane' in layout) return keep(layout.pane) ? layout : undefined;
  const first = keepPanes(layout.first, keep);
  const second = keepPanes(layout.second, keep);
  return first && second ? { ...layout, first, second } : (first ?? second);
}

/** A workspace's panes. */
export function panesIn({ tabs }: { tabs: readonly { layout: Layout }[] }): PaneId[] {
  return tabs.flatMap((tab) => panesOf(tab.layout));
}

/** The split that holds a pane directly. */
export function splitOf(
  layout: Layout,
  pane: PaneId,
  path = '',
): { split: Split; path: string; isFirst: boolean } | undefined {
  if ('pane' in layout) return undefined;
  const isIt = (side: Layout): boolean => 'pane' in side && side.pane === pane;
  if (isIt(layout.first) || isIt(layout.second)) return { split: layout, path, isFirst: isIt(layout.first) };
  return splitOf(layout.first, pane, `${path}0`) ?? splitOf(layout.second, pane, `${path}1`);
}

/** The nearest pane on the other side of this pane's split, and the edge of it that this pane is on. */
export function siblingOf(layout: Layout, pane: PaneId): { beside: PaneId; edge: Edge } | undefined {
  const found = splitOf(layout, pane);
  if (!found) return undefined;
  const { split, isFirst } = found;
  const beside = isFirst ? panesOf(split.second)[0] : panesOf(split.first).at(-1);
  const [before, after] = split.axis === 'row' ? (['left', 'right'] as const) : (['top', 'bottom'] as const);
  return beside && { beside, edge: isFirst ? before : after };
}

/**
 * Adds a pane where it was in `former`: beside the smallest part of the layout that holds what is left of the other
 * side of its split, with the share that it had.
 */
export function putBack(layout: Layout, former: Layout, pane: PaneId): Layout {
  const present = panesOf(layout);
  const found = splitOf(
    keepPanes(former, (other) => other === pane || present.includes(other)) ?? former,
    pane,
  );
  if (!found) return { axis: 'row', ratio: 0.5, first: layout, second: { pane } };
  const { split, isFirst } = found;
  const others = panesOf(isFirst ? split.second : split.first);
  const wrap = (node: Layout): Layout => {
    if (!('pane' in node)) {
      for (const side of ['first', 'second'] as const) {
        const inside = panesOf(node[side]);
        if (others.every((other) => inside.includes(other))) return { ...node, [side]: wrap(node[side]) };
      }
    }
    return isFirst ? { ...split, second: node } : { ...split, first: node };
  };
  return wrap(layout);
}

export function withRatio(layout: Layout, path: string, ratio: number): Layout {
  if ('pane' in layout) return layout;
  if (path === '') return { ...layout, ratio: clampRatio(ratio) };
  const side = path.startsWith('0') ? 'first' : 'second';
  return { ...layout, [side]: withRatio(layout[side], path.slice(1), ratio) };
}

/** Panes that lie side by side get the same width, and those above one another the same height. */
export function equalised(layout: Layout): Layout {
  if ('pane' in layout) return layout;
  const across = (node: Layout): number => {
    if ('pane' in node) return 1;
    const [first, second] = [across(node.first), across(node.second)];
    return node.axis === layout.axis ? first + second : Math.max(first, second);
  };
  const ratio = across(layout.first) / across(layout);
  return { ...layout, ratio, first: equalised(layout.first), second: equalised(layout.second) };
}

/** The divider at the pane's right or bottom edge or, if that is the tab's edge, the one opposite. */
export function dividerBeside(layout: Layout, pane: PaneId, axis: Split['axis']): Divider | undefined {
  const { rects, dividers } = arrange(layout);
  const rect = rects.get(pane);
  if (!rect) return undefined;
  const [start, length] = axis === 'row' ? (['x', 'width'] as const) : (['y', 'height'] as const);
  const own = splitOf(layout, pane)?.path ?? '';
  const at = (edge: number): Divider | undefined =>
    dividers.find(
      ({ path, area, ratio, axis: its }) =>
        its === axis && own.startsWith(path) && Math.abs(area[start] + area[length] * ratio - edge) < EPSILON,
    );
  return at(rect[start] + rect[length]) ?? at(rect[start]);
}

/** The room in which every pane has its least size. */
export function leastExtent(layout: Layout): Extent {
  if ('pane' in layout) return LEAST_PANE_PX;
  const [first, second] = [leastExtent(layout.first), leastExtent(layout.second)];
  return layout.axis === 'row'
    ? { width: first.width + second.width, height: Math.max(first.height, second.height) }
    : { width: Math.max(first.width, second.width), height: first.height + second.height };
}

/** With the tab's `room`, which is at least its `leastExtent`, a divider gives way to keep panes at their least size. */
export function arrange(layout: Layout, room?: Extent): { rects: Map<PaneId, Rect>; dividers: Divider[] } {
  const rects = new Map<PaneId, Rect>();
  const dividers: Divider[] = [];
  const visit = (node: Layout, area: Rect, path: string): void => {
    if ('pane' in node) {
      rects.set(node.pane, area);
      return;
    }
    const [start, length] = node.axis === 'row' ? (['x', 'width'] as const) : (['y', 'height'] as const);
    const least = (side: Layout): number =>
      room ? leastExtent(side)[length] / (room[length] * area[length]) : 0;
    const ratio = Math.min(1 - least(node.second), Math.max(least(node.first), node.ratio));
    dividers.push({ path, axis: node.axis, ratio, area });
    const taken = area[length] * ratio;
    visit(node.first, { ...area, [length]: taken }, `${path}0`);
    visit(node.second, { ...area, [start]: area[start] + taken, [length]: area[length] - taken }, `${path}1`);
  };
  visit(layout, { x: 0, y: 0, width: 1, height: 1 }, '');
  return { rects, dividers };
}

/** The pane that shares the longest stretch of this pane's edge. */
export function neighbour(layout: Layout, pane: PaneId, edge: Edge): PaneId | undefined {
  const { rects } = arrange(layout);
  const from = rects.get(pane);
  if (!from) return undefined;
  const sideways = edge === 'left' || edge === 'right';
  const [start, length] = sideways ? (['x', 'width'] as const) : (['y', 'height'] as const);
  const [along, extent] = sideways ? (['y', 'height'] as const) : (['x', 'width'] as const);
  let best: { pane: PaneId; shared: number } | undefined;
  for (const [other, to] of rects) {
    const [before, after] = edge === 'left' || edge === 'top' ? [to, from] : [from, to];
    if (Math.abs(before[start] + before[length] - after[start]) > EPSILON) continue;
    const shared =
      Math.min(from[along] + from[extent], to[along] + to[extent]) - Math.max(from[along], to[along]);
    if (shared > (best?.shared ?? 0) + EPSILON) best = { pane: other, shared };
  }
  return best?.pane;
}
