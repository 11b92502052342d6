import { Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Grant } from '@shared/api/devices';
import { useUi, useWorkbench } from '../workbench';

const GRANTS: Record<Grant, string> = { view: 'Watches', type: 'Watches and types', owner: 'Full control' };

export function DeviceList(): ReactNode {
  const workbench = useWorkbench();
  const devices = useUi((state) => state.app.devices);
  if (devices.length === 0)
    return <p className="muted">None yet. A phone appears here once it has scanned the code.</p>;
  return (
    <ul className="rows" aria-label="Paired devices">
      {devices.map(({ device_id, name, grant, seen_ms }) => (
        <li key={device_id}>
          <Smartphone />
          <span className="clip">{name}</span>
          <span className="muted clip spacer">
            {GRANTS[grant]} · seen{' '}
            {new Date(seen_ms).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' })}
          </span>
          <button
            className="button small"
            aria-label={`Revoke ${name}`}
            onClick={() => workbench.act('devices.revoke', { id: device_id })}
          >
            Revoke
          </button>
        </li>
      ))}
    </ul>
  );
}
