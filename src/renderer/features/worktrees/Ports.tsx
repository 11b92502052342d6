// The ports on which something listens, as links.
import { uniq } from 'es-toolkit';
import { ServerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { IN_BROWSER } from '../../client/platform';
import { Status } from '../../ui/Status';
import type { Outlets, PaneProps } from '../../workbench/outlets';
import { useWorkbench } from '../../workbench/workbench';

/** A test run can open dozens, and a header has room for few. */
const SHOWN = 4;

export function PortLink({ port }: { port: number }): ReactNode {
  const workbench = useWorkbench();
  // A browser may be on another machine than the one that listens.
  const address = `http://${IN_BROWSER && !workbench.client.machine ? location.hostname : 'localhost'}:${port}/`;
  return (
    <a
      className="port-link"
      // A middle click would open this machine's port of that number.
      href={workbench.client.machine ? location.href : address}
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

function PortLinks({ ports, most }: { ports: readonly number[]; most: number }): ReactNode {
  return (
    <>
      {ports.slice(0, most).map((port) => (
        <PortLink key={port} port={port} />
      ))}
      {ports.length > most && <span title={ports.slice(most).join(', ')}>+{ports.length - most}</span>}
    </>
  );
}

export function PanePorts({ pane: { listening } }: PaneProps): ReactNode {
  return (
    listening.length > 0 && (
      <span className="pane-company unless-sidebar">
        <PortLinks ports={listening} most={SHOWN} />
      </span>
    )
  );
}

/** The pane's ports and, in a worktree's first row, those of its services and the names of any that have died. */
export function SidebarPorts({ pane, worktree }: Outlets['sidebarFacts']): ReactNode {
  const services = worktree?.services ?? [];
  const ports = uniq([...pane.listening, ...services.flatMap(({ listening }) => listening)]);
  return (
    <>
      <PortLinks ports={ports} most={SHOWN} />
      {services
        .filter(({ state }) => state === 'exited')
        .map(({ name }) => (
          <Status key={name} status="failed" icon={ServerOff} worded={`${name} exited`} />
        ))}
    </>
  );
}
