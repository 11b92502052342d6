// "Pair a device": a grant, an address, a one-use code, and the devices already paired. The code works only while this is open.
import './devices.css';
import { Eye, Keyboard, Monitor, TriangleAlert } from 'lucide-react';
import { type ReactNode, useId, useState } from 'react';
import { Grant } from '@shared/api/devices';
import { ADDRESS_WORDS, GRANT_WORDS, TYPING_WARNING } from '@shared/pairing-words';
import { Options } from '../../ui/Options';
import { Modal } from '../../workbench/dialogs/Modal';
import { SettingsDialog } from '../../workbench/settings/SettingsDialog';
import { useWorkbench } from '../../workbench/workbench';
import { DeviceList } from './DeviceList';
import { Ending, OfferView } from './OfferView';
import { useOffer } from './use-offer';

const ICONS = { view: Eye, type: Keyboard, owner: Monitor };
const GRANTS = Grant.options.map((value) => ({ value, label: GRANT_WORDS[value].label, icon: ICONS[value] }));

export function PairDialog(): ReactNode {
  const workbench = useWorkbench();
  const id = useId();
  const [grant, setGrant] = useState<Grant>('view');
  const [attempt, setAttempt] = useState(0);
  const [origin, setOrigin] = useState<string>();
  const { offer, error, stale } = useOffer(grant, attempt);
  const addresses = offer?.addresses ?? [];
  const address = addresses.find((candidate) => candidate.origin === origin) ?? addresses[0];
  const waiting = !stale && offer?.state === 'waiting';

  return (
    <Modal title="Pair a device" className="pair-dialog">
      <div className="modal-body">
        <Options
          label="It may"
          options={GRANTS}
          chosen={grant}
          onChoose={setGrant}
          about={
            <>
              {GRANT_WORDS[grant].about}
              {grant !== 'view' && (
                <strong className="pair-warning">
                  <TriangleAlert /> {TYPING_WARNING}
                </strong>
              )}
            </>
          }
        />
        <div className="form-row">
          <label htmlFor={id}>Address</label>
          <div className="field-row">
            <select
              id={id}
              className="field"
              aria-describedby={`${id}-about`}
              disabled={!address}
              value={address?.origin}
              onChange={(event) => setOrigin(event.target.value)}
            >
              {!address && <option>None yet</option>}
              {addresses.map((choice) => (
                <option key={choice.origin} value={choice.origin}>
                  {ADDRESS_WORDS[choice.kind].label} · {choice.origin}
                </option>
              ))}
            </select>
            <button
              className="button"
              onClick={() => workbench.set({ dialog: <SettingsDialog first="phones" /> })}
            >
              Settings…
            </button>
          </div>
          <p id={`${id}-about`} className="muted">
            {address && ADDRESS_WORDS[address.kind].about}
          </p>
        </div>
        <div className="pair-offer" data-waiting={waiting}>
          {waiting && address && <OfferView offer={offer} address={address} />}
          <output className={error && !stale ? 'problem' : undefined}>
            {stale ? 'Making a code…' : (error ?? (offer && <Ending offer={offer} />))}
          </output>
          <button className={waiting ? 'button small' : 'button'} onClick={() => setAttempt(attempt + 1)}>
            {error ? 'Try again' : 'New code'}
          </button>
        </div>
        <h3>Paired devices</h3>
        <DeviceList />
      </div>
    </Modal>
  );
}
