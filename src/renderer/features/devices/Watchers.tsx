// Who can see a pane from elsewhere: the devices that are watching it, and the mark of a private one.
import './devices.css';
import { EyeOff, MonitorSmartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { useUi, useWorkbench } from '../../workbench/workbench';

const PRIVATE = 'Hidden from other agents, and from devices that do not have full control';

function useWatchers({ id }: PaneState): { count: number; names: string; verb: string } {
  const count = useUi(({ app }) => app.watchers[id]?.length ?? 0);
  const names = useUi(({ app }) =>
    (app.watchers[id] ?? [])
      .map((watcher) => app.devices.find(({ device_id }) => device_id === watcher)?.name)
      .join(', '),
  );
  return { count, names, verb: `${count === 1 ? 'is' : 'are'} watching` };
}

export function HeaderWatchers({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const { count, names, verb } = useWatchers(pane);
  return (
    <>
      {count > 0 && (
        <span className="pane-company pane-watchers" data-active title={`${names} ${verb}`}>
          <MonitorSmartphone />
          <span className="clip">{count > 2 ? `${count} devices` : names}</span>
          <span className="pane-doing"> {verb}</span>
        </span>
      )}
      {pane.private && (
        <button
          className="pane-private"
          aria-label="Private"
          aria-pressed
          title={`${PRIVATE}. Click to show it again.`}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => workbench.run('pane.private', pane)}
        >
          <EyeOff />
          <span className="pane-doing">Private</span>
        </button>
      )}
    </>
  );
}

export function SidebarWatchers({ pane }: { pane: PaneState }): ReactNode {
  const { count, names, verb } = useWatchers(pane);
  if (count === 0 && !pane.private) return null;
  return (
    <span className="sidebar-audience">
      {count > 0 && (
        <span className="sidebar-watchers" title={`${names} ${verb}`}>
          <MonitorSmartphone aria-label={`${names} ${verb}`} />
          {count > 1 && <span aria-hidden>{count}</span>}
        </span>
      )}
      {pane.private && (
        <span title={PRIVATE}>
          <EyeOff aria-label="Private" />
        </span>
      )}
    </span>
  );
}
