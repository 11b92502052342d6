// The panes by workspace, under those that need the person, the longest waiting first.
import { Container, CornerDownRight, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { LOCAL } from '@shared/connection';
import { namesOf, saidBy } from '@shared/pane-words';
import { TOOLS_PATH } from '@shared/tool-terminal';
import type { ViewerState, WatchedPane } from '@shared/viewer';
import { underHome } from '@shared/wording';
import { CheckSummary } from '../../features/review/CheckState';
import { Age } from '../../ui/Age';
import { LineCounts } from '../../ui/LineCounts';
import { PaneMark, Status } from '../../ui/Status';
import { Bar } from './Bar';
import { MAY } from './grants';
import { HomeTabs } from './HomeTabs';
import { HOME, paneLink } from './route';

const needsYou = ({ status }: WatchedPane): boolean => status === 'needs_input';

function Row({ pane, place }: { pane: WatchedPane; place: string }): ReactNode {
  const { provider, branch, changes, statusSinceMs } = pane;
  const agent = pane.view === 'agent' || provider !== null;
  const { task, by } = namesOf(pane);
  const said = saidBy(pane);
  return (
    <li>
      <a className="phone-row" href={paneLink(pane.id)} data-status={pane.status}>
        {agent || pane.status !== 'idle' ? <PaneMark pane={pane} /> : <Terminal className="muted" />}
        <span className="phone-row-text">
          <span className="clip">{task}</span>
          {said && <span className="phone-row-message two-lines">{said}</span>}
          <span className="phone-row-facts muted">
            <span className="clip">{by ?? [place, branch].filter(Boolean).join(' · ')}</span>
            {changes && <LineCounts {...changes} />}
            {agent && <CheckSummary checks={pane.checks} />}
          </span>
        </span>
        {agent && statusSinceMs > 0 && <Age ms={statusSinceMs} />}
      </a>
      {pane.sharedShell && !provider && (
        <a className="phone-row phone-subrow" href={paneLink(pane.id, 'drawer')}>
          <CornerDownRight className="muted" />
          <span className="phone-row-text">Shared shell</span>
          {pane.sharedShell.leased && <Status status="working" worded />}
        </a>
      )}
    </li>
  );
}

function Group({ name, rows }: { name: string; rows: { pane: WatchedPane; place: string }[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <section>
      <h2>{name}</h2>
      <ul>
        {rows.map((row) => (
          <Row key={row.pane.id} {...row} />
        ))}
      </ul>
    </section>
  );
}

export function Home({ state }: { state: ViewerState }): ReactNode {
  const { hostname, home, grant, toolInstances, workspaces } = state;
  const placeOf = ({ shell, cwd }: WatchedPane): string =>
    shell && shell.connection !== LOCAL ? `${shell.connection} · ${cwd}` : underHome(home, cwd);
  const waiting = workspaces
    .flatMap(({ name, panes }) => panes.filter(needsYou).map((pane) => ({ pane, place: name })))
    .toSorted((one, other) => one.pane.statusSinceMs - other.pane.statusSinceMs);
  return (
    <>
      <Bar title="Tandem">
        <span className="clip muted">{hostname}</span>
      </Bar>
      <main className="phone-list">
        <Group name="Needs you" rows={waiting} />
        {workspaces.map(({ id, name, panes }) => (
          <Group
            key={id}
            name={name}
            rows={panes.filter((pane) => !needsYou(pane)).map((pane) => ({ pane, place: placeOf(pane) }))}
          />
        ))}
        {toolInstances > 0 && (
          <a className="phone-row" href={TOOLS_PATH}>
            <Container className="muted" />
            <span className="phone-row-text">Tool instances</span>
          </a>
        )}
        {workspaces.length === 0 && toolInstances === 0 && (
          <div className="empty">
            <h2>Nothing to watch</h2>
            <p>Open a pane on the desktop, and it appears here unless it is private.</p>
          </div>
        )}
        <footer className="phone-footer">
          {grant === 'owner' ? (
            <a className="button" href="/workspace">
              Open the full workspace
            </a>
          ) : (
            <p className="muted">This device can {MAY[grant]}.</p>
          )}
        </footer>
      </main>
      <HomeTabs state={state} current={HOME} />
    </>
  );
}
