// The ports on which something listens, as links.
import { ServerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { IN_BROWSER } from '../../client/platform';
import type { PaneProps } from '../../workbench/outlets';
import { useWorktree } from '../../workbench/use-worktree';
import { useWorkbench } from '../../workbench/workbench';

/** A test run can open dozens, and a header has room for few. */
const SHOWN = 4;

export function PortLink({ port }: { port: number }): ReactNode {
  const workbench = useWorkbench();
  // A browser may be on another machine than the one that listens.
  const address = `http://${IN_BROWSER ? location.hostname : 'localhost'}:${port}/`;
  return (
    <a
      className="port-link"
      href={address}
      title={`Open ${address}`}
      onMouseDown={(event) => event.preventDefault()}
      onClick={(event) => {
        event.preventDefault();
        void workbench.attempt(workbench.client.desktop('openLink', address));
      }}
    >
      :{port}
    </a>
  );
}

export function PanePorts({ pane: { listening } }: PaneProps): ReactNode {
  if (listening.length === 0) return null;
  const more = listening.slice(SHOWN);
  return (
    <span className="pane-company">
      {listening.slice(0, SHOWN).map((port) => (
        <PortLink key={port} port={port} />
      ))}
      {more.length > 0 && <span title={more.join(', ')}>+{more.length}</span>}
    </span>
  );
}

/** A dead service, or else the first port. The row is a button, so this is no link. */
export function SidebarPort({ pane }: PaneProps): ReactNode {
  const { services = [] } = useWorktree(pane) ?? {};
  const dead = services.find(({ state }) => state === 'exited');
  const [port] = [...pane.listening, ...services.flatMap(({ listening }) => listening)];
  if (dead)
    return <ServerOff className="sidebar-port problem" aria-label={`The service ${dead.name} has exited`} />;
  return port && pane.status !== 'needs_input' && <span className="sidebar-port">:{port}</span>;
}
