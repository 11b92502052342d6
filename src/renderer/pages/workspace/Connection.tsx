// Says when the page is not live, since a terminal that has stopped looks just like a quiet one.
import { Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { type Link, NOT_SENT } from '@shared/client/link';
import type { Workbench } from '../../workbench/workbench';

const KEYS_DROPPED = 'Tandem restarted, so what you typed while it was away was not sent.';

export function tellOfRestarts(link: Link, workbench: Workbench): void {
  link.opened.on(() => workbench.withdraw(NOT_SENT));
  // An error from before a restart is about a Tandem that has gone.
  link.forgotten.on((keysDropped) =>
    workbench.set({ error: null, ...(keysDropped && { warning: KEYS_DROPPED }) }),
  );
}

/** Until the first state has come. */
export function Connecting({ link }: { link: Link }): ReactNode {
  const state = useStore(link.state);
  return (
    <main className="empty gate">
      {state.phase === 'broken' ? (
        <>
          <Unplug aria-hidden />
          <h1>Tandem cannot be reached</h1>
          <p role="alert">{state.cause ?? 'Check that it is running.'} This page keeps trying.</p>
        </>
      ) : (
        <p>Connecting…</p>
      )}
    </main>
  );
}

export function ConnectionBanner({ link }: { link: Link }): ReactNode {
  const state = useStore(link.state);
  if (state.phase !== 'broken') return null;
  return (
    <div className="notice connection" role="alert" data-level="warning">
      <Unplug />
      <p>
        <strong>Reconnecting…</strong> {state.cause} What you type is sent when Tandem answers.
      </p>
      <button
        className="button small"
        onMouseDown={(event) => event.preventDefault()}
        onClick={() => link.retryNow()}
      >
        Try now
      </button>
    </div>
  );
}
