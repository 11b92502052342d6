// The ways in which a worktree goes: cleaned up once it has landed, or discarded. Each first says what it will do.
import { type ReactNode, useState } from 'react';
import { DISCARD_DAYS } from '@shared/api/landing';
import type { Outlook, WorktreeSummary } from '@shared/api/worktrees';
import { counted } from '@shared/wording';
import { revealed } from '../../../transcript/text/plain';
import { focusRef } from '../../../ui/refs';
import { Teardown, verdict } from '../../../workbench/closing/WorktreeRows';
import { useWorkbench } from '../../../workbench/workbench';
import { Action } from './Step';

export function CleanUp({ worktree: { id, block_ids } }: { worktree: WorktreeSummary }): ReactNode {
  const workbench = useWorkbench();
  const { client } = workbench;
  const [outlook, setOutlook] = useState<Outlook>();
  const ask = async (): Promise<void> => {
    const found = (await client.call('worktrees.check', { block_ids, ids: [id] })).worktrees.find(
      (other) => other.id === id,
    );
    if (found?.reason) throw new Error(`It is kept. ${found.reason}`);
    setOutlook(found);
  };
  const remove = async (): Promise<void> => {
    workbench.set({ dialog: null });
    await Promise.all(block_ids.map((pane) => client.call('panes.close', { id: pane })));
    const { reason } = await client.call('worktrees.remove', { id, ignored: outlook?.ignored });
    if (reason) workbench.set({ warning: `The worktree ${outlook?.path} was kept after all. ${reason}` });
  };
  if (!outlook)
    return (
      <Action key="button" look="primary" run={ask}>
        Clean Up…
      </Action>
    );
  return (
    <Action
      key="button"
      look="danger"
      run={() => workbench.attempt(remove())}
      above={
        <p>
          {verdict(outlook)} <Teardown worktree={outlook} />
        </p>
      }
    >
      Close {counted(block_ids.length, 'Pane')} and Remove It
    </Action>
  );
}

/** `closes` says that the dialog goes with them. */
export function Discard({
  worktrees,
  label,
  closes,
}: {
  worktrees: readonly WorktreeSummary[];
  label: string;
  closes?: boolean;
}): ReactNode {
  const workbench = useWorkbench();
  const { client } = workbench;
  const [losses, setLosses] = useState<{ id: string; branch: string; not_kept: string[] }[]>();
  const ask = async (): Promise<void> =>
    setLosses(
      await Promise.all(
        worktrees.map(async ({ id, branch }) => ({
          id,
          branch,
          ...(await client.call('worktrees.discarding', { id })),
        })),
      ),
    );
  const discard = async (): Promise<void> => {
    if (closes) workbench.set({ dialog: null });
    for (const { id } of losses ?? []) await client.call('worktrees.discard', { id });
  };
  if (!losses) return <Action run={ask}>{label}…</Action>;
  const about = (
    <div className="land-losses">
      <p>
        This closes the panes and services, and removes all that is in{' '}
        {losses.length > 1 ? 'these worktrees' : 'the worktree'}. For {DISCARD_DAYS} days you can restore{' '}
        {losses.length > 1 ? 'them' : 'it'} from the sidebar's list of worktrees.
      </p>
      {losses.map(({ id, branch, not_kept }) => (
        <p key={id}>
          <strong>{branch}</strong>{' '}
          <span className="muted">{revealed(not_kept.join(' ')) || 'Everything is kept.'}</span>
        </p>
      ))}
    </div>
  );
  return (
    <>
      {about}
      <div className="land-row">
        <Action look="danger" run={() => (closes ? workbench.attempt(discard()) : discard())}>
          {label}
        </Action>
        <button ref={focusRef} className="button" onClick={() => setLosses(undefined)}>
          Keep
        </button>
      </div>
    </>
  );
}
