import './menu.css';
import { Fragment, type MouseEvent, type ReactNode, useLayoutEffect, useRef } from 'react';
import { flushSync } from 'react-dom';
import { type CommandId, COMMANDS } from '@shared/commands';
import type { PaneState } from '@shared/state';
import { moveFocus } from '../../ui/menu-keys';
import { Status } from '../../ui/Status';
import { labelOf } from '../commands/bindings';
import { useWorkbench, type Workbench } from '../workbench';

export interface MenuItem {
  label: string;
  shortcut?: string | undefined;
  disabled?: boolean;
  /** Something is going on in what it opens. */
  active?: boolean;
  run(): void;
}

export function commandItem(workbench: Workbench, command: CommandId, pane?: PaneState): MenuItem {
  const shortcut = labelOf(workbench.state.app, command);
  return { label: COMMANDS[command].title, shortcut, run: () => workbench.run(command, pane) };
}

function ContextMenu({ x, y, groups }: { x: number; y: number; groups: MenuItem[][] }): ReactNode {
  const workbench = useWorkbench();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    if (!element) return undefined;
    element.showModal();
    element.style.left = `${Math.max(0, Math.min(x, innerWidth - element.offsetWidth - 4))}px`;
    element.style.top = `${Math.max(0, Math.min(y, innerHeight - element.offsetHeight - 4))}px`;
    element.querySelector<HTMLElement>('[role=menu]')?.focus();
    return () => element.close();
  }, [x, y, groups]);
  // At once, so that the keyboard is back in the terminal before the item runs.
  const close = (): void => flushSync(() => workbench.set({ dialog: null }));
  return (
    <dialog ref={dialog} className="context-menu" aria-label="Menu" closedby="any" onCancel={close}>
      <div role="menu" tabIndex={-1} onKeyDown={moveFocus}>
        {groups.map((items, index) => (
          <Fragment key={items[0]?.label}>
            {index > 0 && <hr />}
            {items.map((item) => (
              <button
                key={item.label}
                role="menuitem"
                disabled={item.disabled}
                onPointerMove={(event) => event.currentTarget.focus()}
                onClick={() => {
                  close();
                  item.run();
                }}
              >
                <span className="clip">{item.label}</span>
                {item.active ? <Status status="working" /> : <span className="muted">{item.shortcut}</span>}
              </button>
            ))}
          </Fragment>
        ))}
      </div>
    </dialog>
  );
}

export function openContextMenu(workbench: Workbench, event: MouseEvent, groups: MenuItem[][]): void {
  event.preventDefault();
  const filled = groups.filter((items) => items.length > 0);
  workbench.set({ dialog: <ContextMenu x={event.clientX} y={event.clientY} groups={filled} /> });
}

/** For a button that opens a menu, whether it was clicked or pressed by key. */
export function openMenuBelow(workbench: Workbench, button: Element, groups: MenuItem[][]): void {
  const { left, bottom } = button.getBoundingClientRect();
  workbench.set({ dialog: <ContextMenu x={left} y={bottom} groups={groups} /> });
}
