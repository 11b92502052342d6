// The settings page's list of the agents that may act on a host or cluster.
import './connections.css';
import type { ReactNode } from 'react';
import { useUi, useWorkbench } from '../../workbench/workbench';

export function Consents(): ReactNode {
  const workbench = useWorkbench();
  const { consents, panes } = useUi((state) => state.app);
  return (
    <section className="setting listing" aria-labelledby="consents-title" tabIndex={-1}>
      <div>
        <h3 id="consents-title">Agents on hosts</h3>
        <p className="muted">
          An agent acts as you on an SSH host or a cluster, so it asks first.{' '}
          {consents.length === 0
            ? 'None is allowed now.'
            : 'Revoking stops its next call, but not what it has started.'}
        </p>
      </div>
      {consents.length > 0 && (
        <ul className="rows">
          {consents.map(({ block_id, connection, always }) => (
            <li key={`${block_id} ${connection}`}>
              <span className="clip spacer">
                <strong>{panes[block_id]?.title}</strong> on {connection}
              </span>
              <span className="muted">{always ? 'Always' : 'For now'}</span>
              <button
                className="button small"
                aria-label={`Revoke ${panes[block_id]?.title} on ${connection}`}
                onClick={(event) => {
                  event.currentTarget.closest('section')?.focus();
                  workbench.act('consents.revoke', { block_id, connection });
                }}
              >
                Revoke
              </button>
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}
