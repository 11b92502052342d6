// Between a project file's `layout` and a workspace's tabs.
import { relative, sep } from 'node:path';
import { sumBy } from 'es-toolkit';
import { LOCAL } from '@shared/connection';
import type { PaneId } from '@shared/ids';
import { clampRatio, type Layout } from '@shared/layout';
import type { LayoutNode } from '@shared/project';
import { KnownProvider } from '@shared/providers';
import type { Workspace } from '@shared/state';
import { isWithin } from '@system/paths';
import { realPath } from '../repository/worktrees/folders';
import type { PaneRecord } from '../storage/database/block-store';
import { storedText } from '../workspace/history/stored-text';

const sizeOf = ({ size = 1 }: LayoutNode): number => size;

/** `open` makes each pane, from left to right and top to bottom. */
export function layoutFrom(node: LayoutNode, open: (pane: LayoutNode) => PaneId): Layout {
  const axis = node.row ? 'row' : 'column';
  const [first, ...rest] = node[axis] ?? [];
  if (!first) return { pane: open(node) };
  if (rest.length === 0) return layoutFrom(first, open);
  const ratio = clampRatio(sizeOf(first) / sumBy([first, ...rest], sizeOf));
  return { axis, ratio, first: layoutFrom(first, open), second: layoutFrom({ [axis]: rest }, open) };
}

/** The file is for a team, so it gets no path outside the folder, no other machine, and no command with a secret. */
function paneNode(record: PaneRecord, folder: string, commandLine: (argv: string[]) => string): LayoutNode {
  const { title, titleGenerated, provider, command, running, offer, ofProject, view } = record;
  const cwd = realPath(record.agentCwd ?? record.cwd);
  const here = record.connection === LOCAL && isWithin(folder, cwd);
  const agent = KnownProvider.safeParse(provider).data;
  const run =
    provider || !here
      ? null
      : command
        ? ofProject
          ? command.at(-1)
          : commandLine(command)
        : (running ?? offer);
  return {
    title: (!titleGenerated && title !== run && title) || undefined,
    cwd: (here && relative(folder, cwd).replaceAll(sep, '/')) || undefined,
    run: run && !storedText(run).masked ? run : undefined,
    agent,
    conversation: (agent && view === 'agent') || undefined,
  };
}

export function layoutOf(
  { tabs }: Workspace,
  folder: string,
  recordOf: (pane: PaneId) => PaneRecord,
  commandLine: (argv: string[]) => string,
): LayoutNode[] {
  function nodeOf(layout: Layout): LayoutNode {
    if ('pane' in layout) return paneNode(recordOf(layout.pane), folder, commandLine);
    const partsOf = (part: Layout, share: number): LayoutNode[] =>
      'pane' in part || part.axis !== layout.axis
        ? [{ ...nodeOf(part), size: Math.max(1, Math.round(100 * share)) }]
        : [...partsOf(part.first, share * part.ratio), ...partsOf(part.second, share * (1 - part.ratio))];
    const parts = partsOf(layout, 1);
    const even = parts.every(({ size }) => size === parts[0]?.size);
    return { [layout.axis]: even ? parts.map(({ size: _size, ...part }) => part) : parts };
  }
  return tabs.map(({ title, layout }) => ({ tab: title ?? undefined, ...nodeOf(layout) }));
}
