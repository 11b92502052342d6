// The names by which another device can reach this machine.
import { isIPv4 } from 'node:net';
import { hostname, type NetworkInterfaceInfo, networkInterfaces } from 'node:os';

export const LOOPBACK_NAMES: readonly string[] = ['127.0.0.1', 'localhost', '::1'];

export type Interfaces = NodeJS.Dict<Pick<NetworkInterfaceInfo, 'address' | 'internal'>[]>;

/** In the order in which they are likely to work from a phone. */
const KINDS = ['tailscale', 'network', 'virtual'] as const;

export interface NetworkAddress {
  address: string;
  kind: (typeof KINDS)[number];
}

/** Bridges and tunnels of containers and virtual machines, which a phone cannot reach. */
const VIRTUAL_INTERFACE = /^(docker|br-|bridge1\d\d|veth|virbr|vmnet|vboxnet|vEthernet|cni|podman|lx[cd])/;
const LINK_LOCAL = /^(fe80:|169\.254\.)/;
/** Tailscale's alone, whereas carriers and other VPNs also use its 100.64.0.0/10. macOS names the interface `utunN`. */
const TAILSCALE_PREFIX = 'fd7a:115c:a1e0:';

export function isLoopback(host: string): boolean {
  const name = host.toLowerCase().replace(/^::ffff:/, '');
  return LOOPBACK_NAMES.includes(name) || (isIPv4(name) && name.startsWith('127.'));
}

function kindOf(name: string, addresses: readonly string[]): NetworkAddress['kind'] {
  if (/^tailscale/i.test(name) || addresses.some((address) => address.startsWith(TAILSCALE_PREFIX)))
    return 'tailscale';
  return VIRTUAL_INTERFACE.test(name) ? 'virtual' : 'network';
}

/** The likeliest to work from a phone comes first. */
export function networkAddresses(interfaces: Interfaces = networkInterfaces()): NetworkAddress[] {
  const rank = ({ address, kind }: NetworkAddress): number =>
    KINDS.indexOf(kind) * 2 + (isIPv4(address) ? 0 : 1);
  return Object.entries(interfaces)
    .flatMap(([name, entries = []]) => {
      const addresses = entries
        .filter(({ internal, address }) => !internal && !LINK_LOCAL.test(address))
        .map(({ address }) => address);
      return addresses.map((address) => ({ address, kind: kindOf(name, addresses) }));
    })
    .sort((a, b) => rank(a) - rank(b));
}

export function machineNames(): string[] {
  const name = hostname().toLowerCase();
  const addresses = networkAddresses().map(({ address }) => address);
  return [...new Set([...addresses, name, `${name.replace(/\.local$/, '')}.local`, ...LOOPBACK_NAMES])];
}
