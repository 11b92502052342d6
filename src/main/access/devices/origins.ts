// The origins that lead to the remote listener: those to offer a device, and those to accept from one.
import { isIPv4, isIPv6 } from 'node:net';
import type { AddressKind, Trust } from '@shared/api/devices';
import { isLoopback, LOOPBACK_NAMES, machineNames, networkAddresses } from './addresses';
import type { Certificate } from './certificate';

const EVERY_INTERFACE = ['', '0.0.0.0', '::'];

/** Where and how the listener runs. */
export interface Binding {
  host: string;
  port: number;
  /** With none, it speaks plain HTTP to a proxy on this machine. */
  certificate: Pick<Certificate, 'ownNames'> | undefined;
}

export interface Route {
  origin: string;
  kind: AddressKind;
  trust: Trust;
}

function originAt(name: string, { port, certificate }: Binding): string {
  const [scheme, usualPort] = certificate ? ['https', 443] : ['http', 80];
  const host = isIPv6(name) ? `[${name}]` : name.toLowerCase();
  return `${scheme}://${host}${port === usualPort ? '' : `:${port}`}`;
}

function publicRoute(publicUrl: string, binding: Binding): Route {
  const { origin, hostname, protocol } = new URL(publicUrl);
  if (protocol === 'http:') return { origin, kind: 'public', trust: 'plain' };
  const direct = origin === originAt(hostname, binding);
  return { origin, kind: 'public', trust: direct && !binding.certificate?.ownNames ? 'warns' : 'trusted' };
}

/** Never empty. The likeliest to work comes first. */
export function routesTo(
  binding: Binding,
  publicUrl: string,
  addresses = networkAddresses(),
): [Route, ...Route[]] {
  const { host, certificate } = binding;
  const ownNames = certificate?.ownNames ?? [];
  const route = (name: string, kind: AddressKind): Route => ({
    origin: originAt(name, binding),
    kind,
    trust: !certificate ? 'plain' : ownNames.includes(name) ? 'trusted' : 'warns',
  });
  const bound = EVERY_INTERFACE.includes(host)
    ? addresses.filter(({ address }) => host !== '0.0.0.0' || isIPv4(address))
    : [addresses.find(({ address }) => address === host) ?? { address: host, kind: 'network' as const }];
  const direct = isLoopback(host)
    ? [route(host, 'loopback')]
    : [
        ...ownNames.filter((name) => !isLoopback(name)).map((name) => route(name, 'certificate')),
        ...bound.map(({ address, kind }) => route(address, kind)),
      ];
  const all = publicUrl ? [publicRoute(publicUrl, binding), ...(certificate ? direct : [])] : direct;
  const [first = route('127.0.0.1', 'loopback'), ...rest] = all.filter(
    ({ origin }, index) => all.findIndex((other) => other.origin === origin) === index,
  );
  return [first, ...rest];
}

/** Host names and whole origins, as the origin check takes them. */
export function knownTo(binding: Binding, publicUrl: string): string[] {
  const { host, certificate } = binding;
  const publicHost = publicUrl && new URL(publicUrl);
  const bound = EVERY_INTERFACE.includes(host) ? [] : [host.toLowerCase()];
  const names = certificate
    ? [...bound, ...machineNames(), ...(certificate.ownNames ?? [])]
    : [...bound, ...LOOPBACK_NAMES];
  if (!publicHost) return names;
  const publicName = publicHost.hostname.replace(/^\[|\]$/g, '');
  const direct = certificate ? [publicName] : names;
  return [...names, publicName, publicHost.origin, ...direct.map((name) => originAt(name, binding))];
}
