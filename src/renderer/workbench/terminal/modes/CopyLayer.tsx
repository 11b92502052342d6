// Copy mode, drawn: its cursor, selection and matches.
import { range } from 'es-toolkit';
import { type KeyboardEvent, type ReactNode, useReducer, useState } from 'react';
import { flushSync } from 'react-dom';
import { CopyMode } from '../../../terminal/copy-mode';
import { Grid, type Place } from '../../../terminal/grid';
import type { TerminalView } from '../../../terminal/terminal-view';
import { isComposing } from '../../../ui/ime';
import { focusRef } from '../../../ui/refs';
import { paneWithShell } from '../../current';
import { useWorkbench } from '../../workbench';
import { writeClipboard } from '../clipboard';
import { quoteSelection } from '../quote';
import { ModeLayer, type ModeProps, overCells, useTop } from './ModeLayer';

function begin({ terminal }: TerminalView, at: Place | undefined): CopyMode {
  const { active } = terminal.buffer;
  const cursor = {
    x: active.cursorX,
    y: Math.min(active.baseY + active.cursorY, active.viewportY + terminal.rows - 1),
  };
  const mode = new CopyMode(new Grid(active, terminal.cols), terminal.rows, active.viewportY, at ?? cursor);
  if (at) mode.press('V');
  return mode;
}

export function CopyLayer({ view, leave, at }: ModeProps & { at: Place | undefined }): ReactNode {
  const workbench = useWorkbench();
  const { terminal } = view;
  const [mode] = useState(() => begin(view, at));
  const [asking, setAsking] = useState(false);
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const top = useTop(terminal);
  const { grid, cursor, selection, sought } = mode;

  const show = (): void => {
    terminal.scrollToLine(mode.top);
    redraw();
  };
  const onKey = ({ key, ctrlKey, altKey }: KeyboardEvent): void => {
    mode.scrolledTo(terminal.buffer.active.viewportY);
    const request = mode.press(ctrlKey && !altKey ? `Ctrl+${key.toLowerCase()}` : key);
    if (!request) return show();
    if (request === 'ask') return flushSync(() => setAsking(true));
    const { text } = mode;
    terminal.scrollToBottom();
    leave();
    if (request === 'copy') writeClipboard(workbench, text);
    if (request === 'send')
      void workbench.attempt(quoteSelection(workbench, text, paneWithShell(workbench.state.app, view.shell)));
  };
  const onSearchKey = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (isComposing(event) || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    if (event.key === 'Enter') mode.find(event.currentTarget.value);
    event.currentTarget.closest<HTMLElement>('.keyboard-mode')?.focus();
    setAsking(false);
    show();
  };

  const bar = asking ? (
    <input
      ref={focusRef}
      className="field"
      aria-label={sought.way > 0 ? 'Search down' : 'Search up'}
      placeholder={sought.way > 0 ? 'Search down' : 'Search up'}
      spellCheck={false}
      onKeyDown={onSearchKey}
    />
  ) : sought.missed ? (
    <output className="problem">No “{sought.text}” here</output>
  ) : (
    <span className="muted">
      {selection ? (
        <>by {selection.by}</>
      ) : (
        <>
          <kbd>v</kbd> selects <kbd>?</kbd> searches
        </>
      )}{' '}
      <kbd>y</kbd> copies <kbd>s</kbd> sends to the agent <kbd>q</kbd> leaves
    </span>
  );
  return (
    <ModeLayer
      view={view}
      title="Copy mode"
      edge={cursor.y - top < 3 ? 'bottom' : 'top'}
      bar={bar}
      lasts
      onKey={onKey}
    >
      {range(top, top + terminal.rows).flatMap((y) => {
        const span = mode.spanIn(y);
        return [
          ...(sought.text ? grid.find(y, sought.text) : []).map(({ x }) => (
            <i
              key={`${y} ${x}`}
              className="mode-match"
              style={overCells(terminal, y, x, Math.min(grid.cols, grid.past({ x, y }, sought.text.length)))}
            />
          )),
          span && <i key={y} className="mode-selected" style={overCells(terminal, y, span.from, span.to)} />,
        ];
      })}
      <i
        className="mode-cursor"
        style={overCells(terminal, cursor.y, cursor.x, cursor.x + grid.width(cursor))}
      />
      <span className="gutter-speech" aria-live="polite">
        {grid.text(cursor.y)}
      </span>
    </ModeLayer>
  );
}
