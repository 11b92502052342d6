// How grants, addresses and codes are put to the person, in the dialog and by the command alike.
import type { AddressKind, Grant, PairingAddress, PairingState } from './api/devices';

export const GRANT_WORDS: Record<Grant, { label: string; about: string }> = {
  view: { label: 'Watch', about: 'It sees every pane that is not private, and can change nothing.' },
  type: {
    label: 'Watch and answer',
    about: 'It also types into shells, messages agents and answers approvals.',
  },
  owner: { label: 'Full control', about: 'It opens the whole workspace, with private panes and settings.' },
};

export const TYPING_WARNING = 'A device that can type can do whatever you can do on this machine.';

export const ADDRESS_WORDS: Record<AddressKind, { label: string; about: string }> = {
  public: { label: 'Public URL', about: 'The device must be able to reach this URL.' },
  certificate: { label: 'Your certificate', about: 'The name must lead to this machine.' },
  tailscale: { label: 'Tailscale', about: 'Works from anywhere, on a device in your tailnet.' },
  network: { label: 'Local network', about: 'The device must be on the same network.' },
  virtual: { label: 'Virtual network', about: 'For containers and virtual machines, not phones.' },
  loopback: {
    label: 'This machine only',
    about: 'No other device can reach this address. Join a network, or change remote.host in the settings.',
  },
};

export const ENDING_WORDS: Record<Exclude<PairingState, 'waiting' | 'paired'>, string> = {
  expired: 'The code has expired.',
  cancelled: 'The code was cancelled, or replaced by a newer one.',
  guessed: 'Too many wrong codes were tried, so this one was cancelled.',
};

/** Whether the browser is shown the listener's own certificate, and not a proxy's. */
export const hasFingerprint = ({ trust, kind }: PairingAddress): boolean =>
  trust === 'warns' || (trust === 'trusted' && kind !== 'public');

/** What the browser will make of the connection. Where there is a fingerprint, it should follow. */
export function trustText(address: PairingAddress): string {
  const { trust, origin } = address;
  if (trust === 'warns')
    return 'The browser will warn that the connection is not private, because no authority vouches for this certificate at this address. View the certificate, and go on only if its SHA-256 fingerprint is:';
  if (hasFingerprint(address))
    return 'The browser will warn only if it does not know who issued your certificate, whose SHA-256 fingerprint is:';
  if (trust === 'trusted')
    return 'The browser should show no warning at this address. If it does, do not go on.';
  return /^http:\/\/(localhost|127\.[\d.]+|\[::1\])(:|$)/.test(origin)
    ? 'This address is plain HTTP, and stays on this machine.'
    : 'This address is plain HTTP: anyone on the way can read it and take the device’s access. Use it only inside a VPN.';
}

/** In pairs, as browsers show it. */
export const fingerprintText = (hex: string): string => hex.toUpperCase().replaceAll(/..(?!$)/g, '$& ');

export const codeText = (code: string): string => code.replace(/^.{5}/, '$&-');

/** A device's time is known to within a minute. */
export function seenText(seenMs: number, nowMs: number): string {
  const minutes = Math.floor((nowMs - seenMs) / 60_000);
  if (minutes < 2) return 'just now';
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 48 * 60
    ? `${Math.floor(minutes / 60)} h ago`
    : `${Math.floor(minutes / 24 / 60)} days ago`;
}
