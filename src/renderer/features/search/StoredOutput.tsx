// The output around a hit that a terminal no longer shows: it has scrolled away, or been cleared or drawn over.
import { type ReactNode, useEffect, useState } from 'react';
import { MASK } from '@shared/api/history';
import type { Hit } from '@shared/api/search';
import { KIB } from '@shared/limits';
import { Modal } from '../../workbench/dialogs/Modal';
import { writeClipboard } from '../../workbench/terminal/clipboard';
import { quoteSelection } from '../../workbench/terminal/quote';
import { useWorkbench } from '../../workbench/workbench';

/** A few screens on each side. */
const AROUND_BYTES = 8 * KIB;

/** Programs pad and indent in many ways, so lines are compared without their spaces. */
export const squeezed = (text: string): string => text.replaceAll(/\s+/g, '');

const centreRef = (element: HTMLElement | null): void => element?.scrollIntoView({ block: 'center' });

export function StoredOutput({ hit }: { hit: Hit }): ReactNode {
  const workbench = useWorkbench();
  const [around, setAround] = useState({ before: '', after: '' });
  useEffect(() => {
    const { shell_id: id, offset, text } = hit;
    if (id === null || offset === undefined) return;
    const read = async (since: number, max_bytes: number): Promise<string[]> =>
      (await workbench.client.call('shells.read', { id, since, max_bytes, format: 'text' })).content.split(
        '\n',
      );
    const since = Math.max(0, offset - AROUND_BYTES);
    const parts = text.split(MASK).map(squeezed);
    const isIt = (line: string): boolean => parts.every((part) => squeezed(line).includes(part));
    // If either cannot be read, the line alone is shown.
    Promise.all([read(since, Math.max(KIB, offset - since)), read(offset, AROUND_BYTES)]).then(
      ([first, rest]) => {
        const before =
          offset < KIB && first.some(isIt)
            ? first.slice(0, first.findIndex(isIt))
            : first.slice(since > 0 ? 1 : 0);
        setAround({ before: before.join('\n'), after: rest.slice(rest.findIndex(isIt) + 1).join('\n') });
      },
      () => undefined,
    );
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
