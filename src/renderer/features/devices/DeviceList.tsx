// The paired devices: when each was last seen, its grant, and revoking it.
import { MonitorSmartphone, TriangleAlert } from 'lucide-react';
import { type MouseEvent, type ReactNode, useEffect, useState } from 'react';
import { type DeviceSummary, Grant } from '@shared/api/devices';
import type { DeviceId } from '@shared/ids';
import { GRANT_WORDS, seenText, TYPING_WARNING } from '@shared/pairing-words';
import { Alert, useAttempt } from '../../ui/Alert';
import { useUi, useWorkbench } from '../../workbench/workbench';

/** "Last seen" is in minutes. */
const CLOCK_MS = 30_000;

interface RowProps {
  device: DeviceSummary;
  /** The device is the browser that shows this list, which one slip must not lock out. */
  own: boolean;
  now: number;
  attempt: (work: Promise<unknown>) => void;
}

function DeviceRow({ device, own, now, attempt }: RowProps): ReactNode {
  const { client } = useWorkbench();
  const { device_id: id, name, grant, paired_ms, seen_ms } = device;
  const [asking, setAsking] = useState(false);
  const revoke = ({ currentTarget }: MouseEvent): void => {
    if (own && !asking) return setAsking(true);
    // The button is about to go, and the keyboard would go with it.
    currentTarget.closest('dialog')?.focus();
    attempt(client.call('devices.revoke', { id }));
  };
  return (
    <li>
      <MonitorSmartphone />
      <span className="clip" title={`${name}, paired ${new Date(paired_ms).toLocaleString()}`}>
        {name}
      </span>
      <span className="muted spacer device-seen">
        {own ? 'This browser' : `Seen ${seenText(seen_ms, now)}`}
      </span>
      <select
        className="field"
        aria-label={`What ${name} may do`}
        disabled={own}
        value={grant}
        onChange={(event) =>
          attempt(client.call('devices.update', { id, grant: Grant.parse(event.target.value) }))
        }
      >
        {Grant.options.map((value) => (
          <option key={value} value={value}>
            {GRANT_WORDS[value].label}
          </option>
        ))}
      </select>
      <button
        className={asking ? 'button danger' : 'button'}
        aria-label={asking ? undefined : `Revoke ${name}`}
        onClick={revoke}
        onBlur={() => setAsking(false)}
      >
        {asking ? 'Lock this browser out' : 'Revoke'}
      </button>
    </li>
  );
}

export function DeviceList(): ReactNode {
  const workbench = useWorkbench();
  const devices = useUi((state) => state.app.devices);
  const [own, setOwn] = useState<DeviceId | null>();
  const [now, setNow] = useState(Date.now);
  const [failure, attempt] = useAttempt();
  useEffect(() => {
    void workbench.ask('viewer.hello', {}).then((hello) => setOwn(hello?.device_id));
    const clock = setInterval(() => setNow(Date.now()), CLOCK_MS);
    return () => clearInterval(clock);
  }, [workbench]);

  if (devices.length === 0)
    return <p className="muted">None yet. A device appears here once it has used the code.</p>;
  return (
    <div className="device-list">
      <ul className="rows" aria-label="Paired devices">
        {devices.map((device) => (
          <DeviceRow
            key={device.device_id}
            device={device}
            own={device.device_id === own}
            now={now}
            attempt={attempt}
          />
        ))}
      </ul>
      <Alert text={failure} />
      <p className="muted">
        <TriangleAlert /> Changes apply at once. {TYPING_WARNING}
      </p>
    </div>
  );
}
