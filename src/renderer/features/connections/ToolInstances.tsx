// The settings page's list of tool instances, and adding one.
import './connections.css';
import { ExternalLink, Trash2 } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import type { ToolInstance } from '@shared/api/tool-instances';
import { LOCAL } from '@shared/connection';
import { terminalPath } from '@shared/tool-terminal';
import { IN_BROWSER } from '../../client/platform';
import { Alert, useAttempt } from '../../ui/Alert';
import { IconButton } from '../../ui/IconButton';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { useConnections } from './use-connections';

function Row({
  instance,
  attempt,
}: {
  instance: ToolInstance;
  attempt: (work: Promise<unknown>) => void;
}): ReactNode {
  const { id, name, connection, device_id } = instance;
  const { client } = useWorkbench();
  const devices = useUi((state) => state.app.devices);
  const open = async (): Promise<void> => {
    const url =
      IN_BROWSER && !client.machine
        ? location.origin + terminalPath(id)
        : (await client.call('toolInstances.link', { id })).url;
    await client.desktop('openLink', url);
  };
  return (
    <li aria-label={name}>
      <span className="clip spacer" title={connection}>
        <strong>{name}</strong> <span className="muted">{connection}</span>
      </span>
      {devices.length > 0 && (
        <select
          className="field"
          aria-label={`Who may use ${name}`}
          value={device_id ?? ''}
          onChange={(event) =>
            attempt(client.call('toolInstances.update', { id, device_id: event.target.value }))
          }
        >
          <option value="">Only you</option>
          {devices.map((device) => (
            <option key={device.device_id} value={device.device_id}>
              You and {device.name}
            </option>
          ))}
        </select>
      )}
      <button className="button small" aria-label={`Open ${name}`} onClick={() => attempt(open())}>
        <ExternalLink /> Open
      </button>
      <IconButton
        icon={Trash2}
        title="Remove, and end its terminals"
        label={`Remove ${name}`}
        onClick={(event) => {
          event.currentTarget.closest('section')?.focus();
          attempt(client.call('toolInstances.delete', { id }));
        }}
      />
    </li>
  );
}

export function ToolInstances({ showing }: { showing: boolean }): ReactNode {
  const { client } = useWorkbench();
  const instances = useUi((state) => state.app.toolInstances);
  const found = useConnections(showing) ?? [];
  const form = useRef<HTMLFormElement>(null);
  const [problem, attempt] = useAttempt();
  const add = async (fields: FormData): Promise<void> => {
    const [name = '', connection = ''] = ['name', 'connection'].map((field) =>
      (fields.get(field) as string).trim(),
    );
    await client.call('toolInstances.create', {
      name: name || connection.replace(/^\w+:\/\//, ''),
      connection,
    });
    form.current?.reset();
  };
  return (
    <section className="setting listing" aria-labelledby="tools-title" tabIndex={-1}>
      <div>
        <h3 id="tools-title">Tool instances</h3>
        <p className="muted">
          Each gives a container a terminal in the browser. A device that you hand one to gets a shell there,
          whatever else it may do.
        </p>
      </div>
      {instances.length > 0 && (
        <ul className="rows">
          {instances.map((instance) => (
            <Row key={instance.id} instance={instance} attempt={attempt} />
          ))}
        </ul>
      )}
      <form
        ref={form}
        onSubmit={(event) => {
          event.preventDefault();
          attempt(add(new FormData(event.currentTarget)));
        }}
      >
        <input className="field" name="name" aria-label="Name" placeholder="Name" autoComplete="off" />
        <input
          className="field spacer"
          name="connection"
          list="tool-connections"
          required
          spellCheck={false}
          aria-label="Connection"
          placeholder="docker://name"
        />
        <datalist id="tool-connections">
          {found.map(
            ({ connection, detail }) =>
              connection !== LOCAL && (
                <option key={connection} value={connection}>
                  {detail}
                </option>
              ),
          )}
        </datalist>
        <button className="button primary">Add</button>
      </form>
      <Alert text={problem} />
    </section>
  );
}
