import { type ReactNode, useEffect, useState } from 'react';
import { parseConnection } from '@shared/connection';
import { refusalOf } from '@shared/errors';
import { FormDialog } from '../../workbench/dialogs/FormDialog';
import { useWorkbench } from '../../workbench/workbench';

export function AddMachine(): ReactNode {
  const workbench = useWorkbench();
  const [host, setHost] = useState('');
  const [home, setHome] = useState('');
  const [hosts, setHosts] = useState<string[]>([]);
  useEffect(() => {
    void workbench.ask('connections.list', {}).then((found) => {
      const names = found?.map(({ connection }) => connection) ?? [];
      setHosts(names.filter((name) => parseConnection(name)?.kind === 'ssh'));
    });
  }, [workbench]);
  // People paste a whole `ssh host` command, so the `ssh` is dropped.
  const connection = host.trim().replace(/^ssh +/, '');
  return (
    <FormDialog
      title="Add a machine"
      action="Connect"
      explain={(error) => refusalOf(error).cause}
      onSubmit={() => workbench.client.call('machines.add', { connection, home, show: true })}
    >
      <p className="muted">
        Its workspaces join the sidebar. Its shells and agents run there, and go on while this computer
        sleeps.
      </p>
      <label className="labelled">
        <span>SSH host</span>
        <input
          className="field"
          data-autofocus
          required
          list="ssh-hosts"
          placeholder="user@host, or an alias from your SSH config"
          value={host}
          onChange={(event) => setHost(event.target.value)}
        />
      </label>
      <datalist id="ssh-hosts">
        {hosts.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
      <label className="labelled">
        <span>Data folder</span>
        <input
          className="field"
          placeholder="Only if Tandem runs there with TANDEM_HOME"
          value={home}
          onChange={(event) => setHome(event.target.value)}
        />
      </label>
    </FormDialog>
  );
}
