import type { ReactNode } from 'react';
import { messageOf } from '@shared/errors';
import { Alert, useAttempt } from '../../ui/Alert';
import { submitTo } from '../../ui/submit';
import { useWorkbench } from '../workbench';
import { Modal } from './Modal';

interface Props {
  title: string;
  className?: string;
  /** The label of the button that submits it. */
  action: string;
  /** The action ends something, and looks it. */
  danger?: boolean;
  /** Other answers than `action` and Cancel. */
  others?: readonly { label: string; run(): Promise<unknown> }[];
  /** Shown beside the buttons. */
  hint?: ReactNode;
  /** Words a failure, in place of its own message. */
  explain?: (error: unknown) => string;
  /** If it fails, the dialog stays, with what was typed and the reason. */
  onSubmit(): Promise<unknown>;
  children: ReactNode;
}

/** `useAttempt` for a dialog, which closes when the work is done. If it was closed sooner, the window tells a failure. */
export function useDialogAttempt(explain = messageOf): ReturnType<typeof useAttempt> {
  const workbench = useWorkbench();
  const [failure, attempt, busy] = useAttempt(explain);
  const submit = (work: Promise<unknown>): void => {
    const { dialog } = workbench.state;
    attempt(work);
    work.then(
      () => workbench.state.dialog === dialog && workbench.set({ dialog: null }),
      (error: unknown) => workbench.state.dialog === dialog || workbench.set({ error: explain(error) }),
    );
  };
  return [failure, submit, busy];
}

export function FormDialog(props: Props): ReactNode {
  const workbench = useWorkbench();
  const [failure, submit, busy] = useDialogAttempt(props.explain);
  return (
    <Modal title={props.title} className={props.className ?? ''}>
      <form onSubmit={submitTo(() => busy || submit(props.onSubmit()))}>
        <div className="modal-body">{props.children}</div>
        <Alert className="modal-failure" text={failure} />
        <div className="modal-footer">
          {props.hint && <span className="modal-hint muted clip">{props.hint}</span>}
          <button type="button" className="button" onClick={() => workbench.set({ dialog: null })}>
            Cancel
          </button>
          {props.others?.map((other) => (
            <button
              key={other.label}
              type="button"
              className="button"
              onClick={() => busy || submit(other.run())}
            >
              {other.label}
            </button>
          ))}
          <button className={`button ${props.danger ? 'danger' : 'primary'}`} aria-busy={busy} data-autofocus>
            {props.action}
            {busy && '…'}
          </button>
        </div>
      </form>
    </Modal>
  );
}
