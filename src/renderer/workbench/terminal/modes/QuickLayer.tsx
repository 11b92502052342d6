// Quick select, drawn: a label on each path, address and hash.
import { range } from 'es-toolkit';
import { Fragment, type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { shortcutOf } from '@shared/shortcuts';
import { Grid } from '../../../terminal/grid';
import { type Target, targetsIn } from '../../../terminal/targets';
import type { TerminalView } from '../../../terminal/terminal-view';
import { MAC } from '../../commands/keymap';
import { paneWithShell } from '../../current';
import { useWorkbench, type Workbench } from '../../workbench';
import { writeClipboard } from '../clipboard';
import { quoteSelection } from '../quote';
import { ModeLayer, type ModeProps, overCells, useTop } from './ModeLayer';

async function open(
  { client }: Workbench,
  { shell }: TerminalView,
  { kind, text }: Target,
): Promise<unknown> {
  if (kind === 'address') return client.desktop('openLink', text);
  if (kind === 'hash') throw new Error(`${text} is no file or address, so it cannot be opened.`);
  const [path = '', line, column] = text.split(':');
  return client.call('editor.open', {
    path,
    line: Number(line) || undefined,
    column: Number(column) || undefined,
    shell_id: shell,
  });
}

export function QuickLayer({ view, leave }: ModeProps): ReactNode {
  const workbench = useWorkbench();
  const { terminal } = view;
  const top = useTop(terminal);
  const targets = useMemo(
    () => targetsIn(new Grid(terminal.buffer.active, terminal.cols), top, terminal.rows),
    [terminal, top],
  );
  const [typed, setTyped] = useState('');

  const onKey = (event: KeyboardEvent): void => {
    const { key = '', shift, alt, ctrl } = shortcutOf(event) ?? {};
    if (key === 'Escape' || ctrl || targets.length === 0) return leave();
    const letters = typed + key.toLowerCase();
    const target = targets.find(({ label }) => label === letters);
    if (!target) return setTyped(targets.some(({ label }) => label.startsWith(letters)) ? letters : '');
    leave();
    const from = paneWithShell(workbench.state.app, view.shell);
    if (alt) void workbench.attempt(quoteSelection(workbench, target.text, from));
    else if (shift) void workbench.attempt(open(workbench, view, target));
    else writeClipboard(workbench, target.text);
  };
  const bar = (
    <span className="muted">
      {targets.length === 0 ? (
        'No path, address or hash is on the screen. Any key leaves'
      ) : (
        <>
          a letter copies, with <kbd>Shift</kbd> opens, with <kbd>{MAC ? 'Option' : 'Alt'}</kbd> sends to the
          agent
        </>
      )}
    </span>
  );
  const crowded = (from: number): number =>
    targets.filter(({ start }) => start.y >= from && start.y < from + 2).length;
  return (
    <ModeLayer
      view={view}
      title="Quick select"
      edge={crowded(top) > crowded(top + terminal.rows - 2) ? 'bottom' : 'top'}
      bar={bar}
      onKey={onKey}
    >
      {targets
        .filter(({ label }) => label.startsWith(typed))
        .map(({ start, end, label, text }) => (
          <Fragment key={`${start.y} ${start.x}`}>
            {range(start.y, end.y + 1).map((y) => (
              <i
                key={y}
                className="mode-match"
                style={overCells(
                  terminal,
                  y,
                  y === start.y ? start.x : 0,
                  y === end.y ? end.x + 1 : terminal.cols,
                )}
              />
            ))}
            <b
              className="mode-label"
              title={text}
              style={
                start.y < top
                  ? overCells(terminal, top, 0, label.length)
                  : overCells(terminal, start.y, start.x, start.x + label.length)
              }
            >
              {label.slice(typed.length)}
            </b>
          </Fragment>
        ))}
    </ModeLayer>
  );
}
