// The code as a QR code, a link and text, or else what became of it.
import { CircleCheck, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { PairingAddress } from '@shared/api/devices';
import { codeText, ENDING_WORDS, fingerprintText, hasFingerprint, trustText } from '@shared/pairing-words';
import { writeClipboard } from '../../workbench/terminal/clipboard';
import { useWorkbench } from '../../workbench/workbench';
import { QrCode } from './QrCode';
import type { Offer } from './use-offer';

function clockText(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

export function Ending({ offer }: { offer: Offer }): ReactNode {
  if (offer.state === 'waiting') return null;
  if (offer.state !== 'paired') return ENDING_WORDS[offer.state];
  return (
    <span className="pair-done">
      <CircleCheck /> {offer.device_name} is paired.
    </span>
  );
}

export function OfferView({ offer, address }: { offer: Offer; address: PairingAddress }): ReactNode {
  const workbench = useWorkbench();
  const [copied, setCopied] = useState<string>();
  const copy = (): void => {
    writeClipboard(workbench, address.url);
    setCopied(address.url);
  };
  return (
    <>
      <QrCode text={address.url} />
      <div className="pair-steps">
        <p>Scan this with a camera, or open the link on the device.</p>
        <div className="pair-line">
          <code aria-label="Pairing link">{address.url}</code>
          <button className="button small" onClick={copy}>
            <Copy /> {copied === address.url ? 'Copied' : 'Copy link'}
          </button>
        </div>
        <div className="pair-line">
          <code className="pair-code" aria-label="Pairing code">
            {codeText(offer.code)}
          </code>
          <span className="muted" role="timer">
            Works once, for {clockText(offer.left_ms)} more
          </span>
        </div>
        <p className={address.trust === 'plain' ? 'pair-warning' : 'muted'}>{trustText(address)}</p>
        {hasFingerprint(address) && (
          <code className="pair-fingerprint" aria-label="Certificate fingerprint">
            {fingerprintText(offer.fingerprint)}
          </code>
        )}
      </div>
    </>
  );
}
