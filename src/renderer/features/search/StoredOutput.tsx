// The output around a hit that a terminal no longer shows: it has scrolled away, or been cleared or drawn over.
import { type ReactNode, useEffect, useState } from 'react';
import type { Hit } from '@shared/api/search';
import { Modal } from '../../workbench/dialogs/Modal';
import { writeClipboard } from '../../workbench/terminal/clipboard';
import { quoteSelection } from '../../workbench/terminal/quote';
import { useWorkbench } from '../../workbench/workbench';

const centreRef = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'center' });

export function StoredOutput({ hit }: { hit: Hit }): ReactNode {
  const workbench = useWorkbench();
  const [around, setAround] = useState({ before: '', after: '' });
  useEffect(() => {
    const { shell_id: id, offset } = hit;
    // If the rest cannot be read, the line alone is shown.
    if (id !== null && offset !== undefined)
      workbench.client.call('search.around', { id, offset }).then(setAround, () => undefined);
  }, [workbench, hit]);

  const finish = (act: () => unknown): void => {
    workbench.set({ dialog: null });
    void workbench.attempt(Promise.resolve(act()));
  };
  return (
    <Modal title={`Stored output of ${hit.title}`} className="search">
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- It scrolls by keyboard */}
      <pre className="search-stored" tabIndex={0} data-autofocus>
        {around.before}
        <mark key={around.before} ref={centreRef}>
          {hit.text}
        </mark>
        {around.after}
      </pre>
      <div className="modal-footer">
        <p className="spacer muted">The terminal no longer shows this line.</p>
        <button className="button" onClick={() => finish(() => writeClipboard(workbench, hit.text))}>
          Copy line
        </button>
        <button
          className="button"
          onClick={() =>
            finish(() => quoteSelection(workbench, hit.text, workbench.state.app.panes[hit.block_id]))
          }
        >
          Send to agent
        </button>
      </div>
    </Modal>
  );
}
