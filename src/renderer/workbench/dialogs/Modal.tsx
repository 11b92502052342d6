import './modal.css';
import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/IconButton';
import { modalRef } from '../../ui/refs';
import { useWorkbench } from '../workbench';

interface Props {
  title: string;
  className?: string;
  /** Leaves out the heading and the close button. */
  bare?: boolean;
  /** Called when the person dismisses it, as well as closing it. */
  onDismiss?: () => void;
  children: ReactNode;
}

/** The browser's own modal dialog, which traps focus. The first element with `data-autofocus` gets the keyboard. */
export function Modal({ title, className = '', bare = false, onDismiss, children }: Props): ReactNode {
  const workbench = useWorkbench();
  const dismiss = (): void => {
    workbench.set({ dialog: null });
    onDismiss?.();
  };
  return (
    <dialog
      ref={modalRef}
      className={`modal ${className}`}
      aria-label={title}
      tabIndex={-1}
      closedby="any"
      onCancel={dismiss}
    >
      {!bare && (
        <div className="modal-header">
          <h2>{title}</h2>
          <IconButton icon={X} label="Close" onClick={dismiss} />
        </div>
      )}
      {children}
    </dialog>
  );
}
