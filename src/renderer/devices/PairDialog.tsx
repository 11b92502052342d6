// "Pair a phone": a one-use QR code, and the devices already paired. The code works only while this is open.
import './devices.css';
import { type ReactNode, useEffect, useState } from 'react';
import type { Output } from '@shared/api';
import { messageOf } from '@shared/errors';
import { Modal } from '../ui/Modal';
import { useUi, useWorkbench } from '../workbench';
import { DeviceList } from './DeviceList';
import { QrCode } from './QrCode';

type Offer = Output<'pairing.start'> & { madeMs: number };

function Spent({ text, onRenew }: { text: string; onRenew: () => void }): ReactNode {
  return (
    <div className="pair-offer">
      <div className="empty">
        <output>{text}</output>
        <button className="button" onClick={onRenew}>
          New code
        </button>
      </div>
    </div>
  );
}

function PairingOffer({ onRenew }: { onRenew: () => void }): ReactNode {
  const workbench = useWorkbench();
  const [offer, setOffer] = useState<Offer | { error: string }>();
  const [now, setNow] = useState(Date.now);
  const newest = useUi((state) => state.app.devices.at(-1));
  const [pairedName, setPairedName] = useState<string>();

  useEffect(() => {
    const madeMs = Date.now();
    workbench.client.call('pairing.start', {}).then(
      (started) => setOffer({ ...started, madeMs }),
      (error: unknown) => setOffer({ error: messageOf(error) }),
    );
    const clock = setInterval(() => setNow(Date.now()), 1000);
    return () => {
      clearInterval(clock);
      workbench.act('pairing.cancel', {});
    };
  }, [workbench]);

  if (!offer) return <div className="pair-offer empty">Making a code…</div>;
  if ('error' in offer) return <Spent text={offer.error} onRenew={onRenew} />;
  if (!pairedName && newest && newest.paired_ms >= offer.madeMs) setPairedName(newest.name);
  if (pairedName) return <Spent text={`${pairedName} is paired.`} onRenew={onRenew} />;
  const seconds = Math.min(120, Math.floor((offer.expires_ms - now) / 1000));
  if (seconds <= 0) return <Spent text="The code has expired." onRenew={onRenew} />;
  return (
    <div className="pair-offer">
      <QrCode text={offer.url} />
      <div className="pair-steps">
        <p>Scan this with a phone on the same network. It can then watch your panes, but not type in them.</p>
        <code aria-label="Pairing link">{offer.url}</code>
        <p className="muted">
          The browser will warn that the certificate is Tandem’s own. Go on if its SHA-256 fingerprint is this
          one:
        </p>
        <code className="muted">{offer.fingerprint.replaceAll(/.{8}(?!$)/g, '$& ')}</code>
        <p className="muted">
          Works once, for {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, '0')} more.
        </p>
      </div>
    </div>
  );
}

export function PairDialog(): ReactNode {
  const [attempt, setAttempt] = useState(0);
  return (
    <Modal title="Pair a phone" className="pair-dialog">
      <div className="modal-body">
        <PairingOffer key={attempt} onRenew={() => setAttempt(attempt + 1)} />
        <h3>Paired devices</h3>
        <DeviceList />
      </div>
    </Modal>
  );
}
