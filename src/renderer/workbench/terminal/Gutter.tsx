// The marks beside a terminal's commands: how each ended, and who ran it.
import './gutter.css';
import { isEqual } from 'es-toolkit';
import { type MouseEvent, type ReactNode, useEffect, useState } from 'react';
import type { CommandMark } from '@shared/channel';
import type { VisibleMark } from '../../terminal/marks';
import { ActorIcon, OutcomeIcon, summaryOf } from '../../terminal/outcome';
import type { TerminalView } from '../../terminal/terminal-view';
import { openContextMenu } from '../dialogs/ContextMenu';
import { useWorkbench } from '../workbench';
import { copyCommand, copyOutput } from './clipboard';

interface Drawn {
  marks: VisibleMark[];
  rowHeight: number;
}

function useDrawn({ marks, terminal }: TerminalView): Drawn {
  const [drawn, setDrawn] = useState<Drawn>({ marks: [], rowHeight: 0 });
  useEffect(() => {
    let last: Drawn | undefined;
    const update = (): void => {
      const next = { marks: marks.visible, rowHeight: terminal.dimensions?.css.cell.height ?? 0 };
      if (!isEqual(last, next)) setDrawn(next);
      last = next;
    };
    update();
    return marks.changed.on(update);
  }, [marks, terminal]);
  return drawn;
}

export function Gutter({ view }: { view: TerminalView }): ReactNode {
  const workbench = useWorkbench();
  const { marks, rowHeight } = useDrawn(view);
  const current = marks.find((each) => each.current)?.mark;
  const openMenu = (event: MouseEvent, { id }: CommandMark): void => {
    // So that the keyboard goes back to this terminal when the menu closes.
    view.terminal.focus();
    openContextMenu(workbench, event, [
      [
        { label: 'Copy Output', run: () => void copyOutput(workbench, view.shell, id) },
        { label: 'Copy Command', run: () => void copyCommand(workbench, view.shell, id) },
      ],
    ]);
  };
  return (
    <div className="gutter">
      {marks.map(({ mark, row }) => (
        <div
          key={mark.id}
          className="gutter-row"
          data-current={mark === current || undefined}
          style={{ top: row * rowHeight, height: rowHeight }}
        >
          <button
            className="mark"
            tabIndex={-1}
            aria-haspopup="menu"
            aria-label={`${mark.label}: ${summaryOf(mark)}`}
            title={`${mark.label}\n${summaryOf(mark)}`}
            onClick={(event) => openMenu(event, mark)}
            onContextMenu={(event) => openMenu(event, mark)}
          >
            <OutcomeIcon of={mark} />
            {mark.by !== 'human' && <ActorIcon actor={mark.by} />}
          </button>
        </div>
      ))}
      <span className="gutter-speech" aria-live="polite">
        {current && `${current.label}: ${summaryOf(current)}`}
      </span>
    </div>
  );
}
