import { type ReactNode, useState } from 'react';
import { messageOf } from '@shared/errors';
import { Alert } from '../../ui/Alert';
import { useWorkbench } from '../workbench';
import { Modal } from './Modal';

interface Props {
  title: string;
  className?: string;
  /** The label of the button that submits it. */
  action: string;
  /** The action ends something, and looks it. */
  danger?: boolean;
  /** Shown beside the buttons. */
  hint?: ReactNode;
  /** Words a failure, in place of its own message. */
  explain?: (error: unknown) => string;
  /** If it fails, the dialog stays, with what was typed and the reason. */
  onSubmit(): Promise<unknown>;
  children: ReactNode;
}

export function FormDialog(props: Props): ReactNode {
  const workbench = useWorkbench();
  const [failure, setFailure] = useState<string>();
  const [busy, setBusy] = useState(false);
  const submit = async (): Promise<void> => {
    const { dialog } = workbench.state;
    setBusy(true);
    setFailure(undefined);
    try {
      await props.onSubmit();
      if (workbench.state.dialog === dialog) workbench.set({ dialog: null });
    } catch (error) {
      const message = (props.explain ?? messageOf)(error);
      if (workbench.state.dialog === dialog) setFailure(message);
      else workbench.set({ error: message });
      setBusy(false);
    }
  };
  return (
    <Modal title={props.title} className={props.className ?? ''}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy) void submit();
        }}
      >
        <div className="modal-body">{props.children}</div>
        <Alert className="modal-failure" text={failure} />
        <div className="modal-footer">
          {props.hint && <span className="modal-hint muted clip">{props.hint}</span>}
          <button type="button" className="button" onClick={() => workbench.set({ dialog: null })}>
            Cancel
          </button>
          <button className={`button ${props.danger ? 'danger' : 'primary'}`} aria-busy={busy} data-autofocus>
            {props.action}
            {busy && '…'}
          </button>
        </div>
      </form>
    </Modal>
  );
}
