import './modal.css';
import { X } from 'lucide-react';
import type { PointerEvent, ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { IconButton } from '../../ui/IconButton';
import { modalRef } from '../../ui/refs';
import { MachineName } from '../MachineName';
import { useWorkbench } from '../workbench';

interface Props {
  title: string;
  className?: string;
  /** Leaves out the heading and the close button. */
  bare?: boolean;
  /** What is around it is not dimmed, so a click on a button there closes it and presses that button. */
  undimmed?: boolean;
  /** Called when the person dismisses it, as well as closing it. */
  onDismiss?: () => void;
  children: ReactNode;
}

/** The browser's own modal dialog, which traps focus. The first element with `data-autofocus` gets the keyboard. */
export function Modal({
  title,
  className = '',
  bare = false,
  undimmed,
  onDismiss,
  children,
}: Props): ReactNode {
  const workbench = useWorkbench();
  const dismiss = (): void => {
    workbench.set({ dialog: null });
    onDismiss?.();
  };
  const pressBehind = ({ target, currentTarget, clientX, clientY }: PointerEvent<HTMLElement>): void => {
    const { left, top } = currentTarget.getBoundingClientRect();
    if (target !== currentTarget || (clientX >= left && clientY >= top)) return;
    flushSync(dismiss);
    document
      .elementFromPoint(clientX, clientY)
      ?.closest<HTMLElement>('.row-main, .sidebar-row, .title-bar button')
      ?.click();
  };
  return (
    <dialog
      ref={modalRef}
      className={`modal ${className}`}
      aria-label={title}
      tabIndex={-1}
      closedby={undimmed ? 'closerequest' : 'any'}
      onPointerDown={undimmed ? pressBehind : undefined}
      onCancel={dismiss}
    >
      {!bare && (
        <div className="modal-header">
          <h2>{title}</h2>
          <MachineName />
          <IconButton icon={X} label="Close" onClick={dismiss} />
        </div>
      )}
      {bare && !undimmed && <MachineName />}
      {children}
    </dialog>
  );
}
