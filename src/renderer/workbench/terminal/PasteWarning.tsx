// Asks before a paste whose line ends would act as Enter.
import type { ReactNode } from 'react';
import { linesOf } from '../../terminal/paste-text';
import { Modal } from '../dialogs/Modal';
import { useWorkbench } from '../workbench';

/** Enough to recognise the text by, and to fit the smallest window. */
const PREVIEW_LINES = 8;
/** Wider than the dialog; a line of a megabyte would only slow its layout. */
const PREVIEW_LINE_CHARS = 200;

export function PasteWarning({
  text,
  onPaste,
}: {
  text: string;
  onPaste: (text: string) => void;
}): ReactNode {
  const workbench = useWorkbench();
  const lines = linesOf(text);
  const single = lines.length === 1;
  const hidden = lines.length - PREVIEW_LINES;
  const close = (): void => workbench.set({ dialog: null });
  const paste = (chosen: string): void => {
    close();
    onPaste(chosen);
  };
  return (
    <Modal title={single ? 'Paste a line and run it?' : `Paste ${lines.length.toLocaleString('en')} lines?`}>
      <div className="modal-body">
        <p>
          This program takes a pasted line break for Enter, so {single ? 'the' : 'each'} line may run at once.
        </p>
        <div className="paste-preview">
          {lines.slice(0, PREVIEW_LINES).map((line, index) => (
            <code key={index} className="clip">
              {line.slice(0, PREVIEW_LINE_CHARS)}
            </code>
          ))}
          {hidden > 0 && <span className="muted">and {hidden.toLocaleString('en')} more</span>}
        </div>
      </div>
      <div className="modal-footer">
        <button className="button" onClick={() => paste(lines.join(' '))}>
          {single ? 'Paste without Enter' : 'Paste as one line'}
        </button>
        <span className="spacer" />
        <button className="button" onClick={close}>
          Cancel
        </button>
        <button className="button primary" data-autofocus onClick={() => paste(text)}>
          Paste
        </button>
      </div>
    </Modal>
  );
}
