import { type ReactNode, useState } from 'react';
import { messageOf } from '@shared/errors';
import { useWorkbench } from '../workbench';
import { Modal } from './Modal';

interface Props {
  title: string;
  /** The label of the button that submits it. */
  action: string;
  /** The action ends something, and looks it. */
  danger?: boolean;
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
    try {
      await props.onSubmit();
      if (workbench.state.dialog === dialog) workbench.set({ dialog: null });
    } catch (error) {
      setFailure(messageOf(error));
      setBusy(false);
    }
  };
  return (
    <Modal title={props.title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          if (!busy) void submit();
        }}
      >
        <div className="modal-body">
          {props.children}
          {failure && (
            <p className="problem" role="alert">
              {failure}
            </p>
          )}
        </div>
        <div className="modal-footer">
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
