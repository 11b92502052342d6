// Choosing where a shell runs: a host from the SSH config, a running container, or any name that is typed.
import '../../workbench/palette/palette.css';
import './connections.css';
import { Command } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { LOCAL } from '@shared/connection';
import { refusalOf } from '@shared/errors';
import { connectionIcon } from '../../terminal/ConnectionBadge';
import { Alert } from '../../ui/Alert';
import { useDialogAttempt } from '../../workbench/dialogs/FormDialog';
import { Modal } from '../../workbench/dialogs/Modal';
import { useConnections } from './use-connections';

interface Props {
  title: string;
  note?: string | undefined;
  offersLocal?: boolean;
  /** If it fails, the picker stays, with the reason. */
  onPick: (connection: string) => Promise<unknown>;
}

/** More than anyone scrolls through. Typing finds the rest. */
const LISTED = 200;

export function ConnectionPicker({ title, note, offersLocal = false, onPick }: Props): ReactNode {
  const found = useConnections();
  const [text, setText] = useState('');
  const [picked, setPicked] = useState<string>();
  const [failure, attempt, trying] = useDialogAttempt((error) => refusalOf(error).cause);
  // People paste a whole `ssh host` command, so the `ssh` is dropped.
  const typed = text.trim().replace(/^ssh +/, '');
  const isTyped = ({ connection }: { connection: string }): number => Number(connection === typed);
  const rows = (found ?? [])
    .filter(({ connection }) => offersLocal || connection !== LOCAL)
    .filter(({ connection, detail }) =>
      `${connection} ${detail ?? ''}`.toLowerCase().includes(typed.toLowerCase()),
    )
    .toSorted((a, b) => isTyped(b) - isTyped(a))
    .slice(0, LISTED)
    .map(({ connection, detail, status }) => ({
      connection,
      about:
        connection === LOCAL
          ? 'This machine'
          : [detail, status === 'connected' && status].filter(Boolean).join(' · '),
    }));
  if (typed && !rows.some(isTyped)) rows.push({ connection: typed, about: 'Connect to this name' });

  const pick = (connection: string): void => {
    if (trying) return;
    setPicked(connection);
    attempt(onPick(connection));
  };

  const waiting = found ? 'Your SSH config names no host, and no container is running.' : 'Looking…';
  const status = trying ? `Connecting to ${picked}…` : rows.length === 0 ? waiting : note;
  return (
    <Modal title={title} className="palette" bare>
      <Command label={title} shouldFilter={false} loop vimBindings={false}>
        <Command.Input
          data-autofocus
          value={text}
          placeholder={title}
          onValueChange={(next) => {
            setText(next);
            if (!trying) setPicked(undefined);
          }}
        />
        <Command.List hidden={rows.length === 0}>
          {rows.map(({ connection, about }) => {
            const Icon = connectionIcon(connection);
            return (
              <Command.Item key={connection} value={connection} onSelect={() => pick(connection)}>
                <Icon className="muted" />
                <span className="clip">{connection}</span>
                <span className="clip muted spacer">{about}</span>
              </Command.Item>
            );
          })}
        </Command.List>
      </Command>
      <div className="picker-foot">
        {failure && picked ? <Alert text={failure} /> : status && <output>{status}</output>}
        <p className="muted">
          Type <code>user@host:port</code>, <code>docker://name</code>, <code>podman://name</code> or{' '}
          <code>k8s://namespace/pod</code>
        </p>
      </div>
    </Modal>
  );
}
