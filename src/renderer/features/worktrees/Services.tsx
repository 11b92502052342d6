// A worktree's services, in each of its panes. A click on one shows its output.
import { Play, RotateCw, Server, Square } from 'lucide-react';
import { type ComponentType, type ReactNode, useState } from 'react';
import type { Input } from '@shared/api';
import type { ServiceSummary, WorktreeSummary } from '@shared/api/worktrees';
import { revealed } from '../../transcript/text/plain';
import { IconButton } from '../../ui/IconButton';
import { Status } from '../../ui/Status';
import { OutputView } from '../../workbench/output/OutputView';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { PortLink } from './Ports';

const StopIcon = (): ReactNode => <Square fill="currentColor" className="service-stop" />;

function State({ service: { state, exit_code } }: { service: ServiceSummary }): ReactNode {
  if (state === 'running') return <Status status="idle" icon={Server} worded="running" />;
  if (state === 'waiting') return <Status status="needs_input" worded="asking" />;
  if (state === 'stopped') return <Status status="idle" worded="stopped" />;
  return <Status status="failed" worded={exit_code === undefined ? 'failed' : `exit ${exit_code}`} />;
}

export function Services({ worktree: { id, services, setup } }: { worktree: WorktreeSummary }): ReactNode {
  const workbench = useWorkbench();
  const visible = useUi((state) => state.pageVisible);
  const [chosen, setChosen] = useState<string>();
  if (services.length === 0 || setup === 'running' || setup === 'waiting') return null;
  const shown = services.find(({ name }) => name === chosen);
  const control = (
    name: string,
    title: string,
    action: Input<'worktrees.service'>['action'],
    icon: ComponentType,
  ): ReactNode => (
    <IconButton
      icon={icon}
      label={`${title} ${name}`}
      title={title}
      keepsKeyboard
      onClick={() => workbench.act('worktrees.service', { id, name, action })}
    />
  );
  return (
    <section className="worktree-part" aria-label="Services" data-open={shown && true}>
      <ul className="services">
        {services.map((service) => {
          const { name, command, state, listening } = service;
          const live = state === 'running' || state === 'waiting';
          return (
            <li key={name}>
              <button
                className="service-open"
                aria-expanded={name === chosen}
                title={`${command}\nPORT is ${service.port}. Click for its output`}
                onMouseDown={(event) => event.preventDefault()}
                onClick={() => setChosen(name === chosen ? undefined : name)}
              >
                <State service={service} />
                <span>{name}</span>
                <code className="clip muted">{revealed(command)}</code>
              </button>
              {listening.map((port) => (
                <PortLink key={port} port={port} />
              ))}
              {state === 'running' && control(name, 'Restart', 'restart', RotateCw)}
              {control(name, live ? 'Stop' : 'Start', live ? 'stop' : 'start', live ? StopIcon : Play)}
            </li>
          );
        })}
      </ul>
      {shown && (
        <OutputView
          key={`${shown.name} ${shown.started_ms}`}
          ended={shown.state !== 'running'}
          showing={visible}
          read={(from) => workbench.client.call('worktrees.serviceOutput', { id, name: shown.name, from })}
        />
      )}
    </section>
  );
}
