import { ChevronRight, CornerDownRight } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ViewerPane } from '@shared/api/devices';
import { Status } from '../ui/Status';

function Row({ pane }: { pane: ViewerPane }): ReactNode {
  const shared = pane.parent_block_id !== undefined;
  const content = (
    <>
      {shared && <CornerDownRight className="muted" />}
      <span className="phone-row-text">
        <span className="clip">{shared ? 'Shared shell' : pane.label}</span>
        {!shared && <span className="clip muted">{pane.cwd}</span>}
      </span>
      {pane.status !== 'idle' && <Status status={pane.status} worded />}
    </>
  );
  if (pane.kind === 'agent') return <li className="phone-row">{content}</li>;
  return (
    <li>
      <a className="phone-row" href={`#shell=${encodeURIComponent(pane.block_id)}`}>
        {content}
        <ChevronRight className="muted" />
      </a>
    </li>
  );
}

export function PaneList({
  panes,
  reachable,
}: {
  panes: ViewerPane[] | undefined;
  reachable: boolean;
}): ReactNode {
  const live = reachable && panes !== undefined;
  return (
    <>
      <header className="phone-bar">
        <h1>Tandem</h1>
        <output className="phone-live" data-status={live ? 'live' : 'connecting'}>
          {live ? 'Live' : 'Connecting…'}
        </output>
      </header>
      <main className="phone-list">
        {[...new Set(panes?.map((pane) => pane.workspace))].map((workspace) => (
          <section key={workspace}>
            <h2>{workspace}</h2>
            <ul>
              {panes?.map((pane) => pane.workspace === workspace && <Row key={pane.block_id} pane={pane} />)}
            </ul>
          </section>
        ))}
        {panes?.length === 0 && (
          <div className="empty">
            <h2>Nothing to watch</h2>
            <p>Open a pane on the desktop, and it appears here.</p>
          </div>
        )}
      </main>
    </>
  );
}
