// Going from a hit to its line: in the terminal if its scrollback still has it, or else in the stored output.
import { flushSync } from 'react-dom';
import { MASK } from '@shared/api/history';
import type { Hit } from '@shared/api/search';
import { ownShellId } from '@shared/ids';
import { Grid, type Place } from '../../terminal/grid';
import type { TerminalView } from '../../terminal/terminal-view';
import { goToPane, setDrawerFocused, viewWhen } from '../../workbench/keyboard';
import type { Workbench } from '../../workbench/workbench';
import { StoredOutput } from './StoredOutput';

/** For a view that is only now being made, and sent a long scrollback. */
const PAINT_MS = 5000;

/** Programs pad and indent in many ways, so lines are compared without their spaces. */
const squeezed = (text: string): string => text.replaceAll(/\s+/g, '');

/** The last line that is the hit's, or else has its text, among those of its command if that is still marked. */
function placeOf({ terminal, marks }: TerminalView, { text, match, command_id }: Hit): Place | undefined {
  const grid = new Grid(terminal.buffer.active, terminal.cols);
  const parts = text.split(MASK).map(squeezed);
  const { first = 0, last = grid.lastRow } = marks.rowsOf(command_id) ?? {};
  let holding: Place | undefined;
  for (let end = Math.min(last, grid.lastRow); end >= first;) {
    let [start, line] = [end, grid.text(end)];
    while (start > 0 && grid.wraps(start - 1)) line = grid.text(--start) + line;
    const whole = squeezed(line);
    if (parts.every((part) => whole.includes(part))) {
      const place = grid.placeOf(start, Math.max(0, line.indexOf(text.slice(match.from, match.to))));
      if (whole === parts[0]) return place;
      holding ??= place;
    }
    end = start - 1;
  }
  return holding;
}

export async function jumpTo(workbench: Workbench, hit: Hit): Promise<void> {
  const pane = workbench.state.app.panes[hit.block_id];
  if (!pane) throw new Error('That pane has closed.');
  const inDrawer = hit.shell_id !== null && hit.shell_id !== ownShellId(pane.id);
  flushSync(() => workbench.set({ dialog: null }));
  setDrawerFocused(workbench, pane, inDrawer);
  if (inDrawer) await workbench.client.call('panes.update', { id: pane.id, drawer_open: true });
  await goToPane(workbench, pane.id);
  if (hit.entry_id !== undefined) return workbench.set({ sought: { pane: pane.id, entry: hit.entry_id } });

  const shell = inDrawer
    ? (await workbench.client.call('panes.drawer', { id: pane.id })).shell_id
    : ownShellId(pane.id);
  const view =
    (await viewWhen(workbench, shell, PAINT_MS, ({ settled }) => settled)) ??
    (shell && workbench.views.get(shell));
  const at = view && placeOf(view, hit);
  if (!at) return workbench.set({ dialog: <StoredOutput hit={hit} /> });
  view.terminal.scrollToLine(Math.max(0, at.y - (view.terminal.rows >> 1)));
  view.modeWanted.emit({ name: 'copy', at });
}
