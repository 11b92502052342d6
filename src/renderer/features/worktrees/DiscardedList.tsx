// A workspace's discarded worktrees, for as long as they can be restored.
import { type ReactNode, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Discarded } from '@shared/api/worktrees';
import type { WorkspaceId } from '@shared/ids';
import { Alert, useAttempt } from '../../ui/Alert';
import { onFirstClick } from '../../ui/first-click';
import { whenText } from '../../ui/times';
import { useUi, useWorkbench } from '../../workbench/workbench';

export function useDiscarded(workspace: WorkspaceId): Discarded[] {
  return useUi(
    useShallow(({ app }) => app.discarded.filter(({ workspace_id }) => workspace_id === workspace)),
  );
}

function Row({ discarded: { id, branch, until_ms } }: { discarded: Discarded }): ReactNode {
  const { client } = useWorkbench();
  const [failure, attempt, busy] = useAttempt();
  const [now] = useState(() => new Date());
  const [sure, setSure] = useState(false);
  return (
    <li className="closing-worktree" aria-label={branch}>
      <div>
        <strong>{branch}</strong>
        <span className="muted">Kept until {whenText(until_ms, now)}</span>
        <Alert text={failure} />
      </div>
      <span className="worktree-actions">
        <button
          className="button small"
          disabled={busy}
          onClick={() => attempt(client.call('worktrees.restore', { id }))}
        >
          Restore
        </button>
        <button
          className={sure ? 'button small danger' : 'button small'}
          disabled={busy}
          onClick={onFirstClick(() =>
            sure ? attempt(client.call('worktrees.remove', { id })) : setSure(true),
          )}
        >
          {sure ? 'Delete for Good' : 'Delete…'}
        </button>
      </span>
    </li>
  );
}

export function DiscardedList({ workspace }: { workspace: WorkspaceId }): ReactNode {
  const all = useDiscarded(workspace);
  return (
    all.length > 0 && (
      <>
        <h3>Discarded</h3>
        <ul className="rows" aria-label="Discarded">
          {all.map((discarded) => (
            <Row key={discarded.id} discarded={discarded} />
          ))}
        </ul>
      </>
    )
  );
}
