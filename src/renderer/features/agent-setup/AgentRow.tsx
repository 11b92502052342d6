import { Check, Circle, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { CONNECT_STATES, type ConnectReport } from '@shared/api/connect';
import { PROVIDERS } from '@shared/providers';
import { Status } from '../../ui/Status';

const LOOKS = {
  connected: { Icon: Check, tone: 'done', action: 'Check' },
  outdated: { Icon: TriangleAlert, tone: 'needs_input', action: 'Update' },
  not_connected: { Icon: Circle, tone: 'idle', action: 'Connect' },
  unreadable: { Icon: TriangleAlert, tone: 'failed', action: 'Try again' },
} as const;

interface Props {
  agent: ConnectReport;
  onChoose: (remove: boolean) => void;
}

export function AgentRow({ agent: { provider, installed, state, error }, onChoose }: Props): ReactNode {
  const { name, install } = PROVIDERS[provider];
  const { Icon, tone, action } = LOOKS[state];
  const word = !installed && state === 'not_connected' ? 'not installed' : CONNECT_STATES[state];
  return (
    <li data-provider={provider}>
      <div className="connect-agent">
        <strong>{name}</strong>
        <Status status={tone} icon={Icon} worded={word} />
        {state === 'unreadable' && <p className="muted">{error}</p>}
        {!installed && (
          <p className="muted">
            Install it with <code>{install}</code>
          </p>
        )}
      </div>
      {(state === 'connected' || state === 'outdated') && (
        <button className="button" aria-label={`Disconnect ${name}`} onClick={() => onChoose(true)}>
          Disconnect
        </button>
      )}
      <button className="button" aria-label={`${action} ${name}`} onClick={() => onChoose(false)}>
        {action}
      </button>
    </li>
  );
}
