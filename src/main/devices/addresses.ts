// The names by which another device can reach this machine.
import { hostname, networkInterfaces } from 'node:os';

export const LOOPBACK_NAMES: readonly string[] = ['127.0.0.1', 'localhost', '::1'];

/** Bridges and tunnels of containers and virtual machines, which a phone cannot reach. */
const VIRTUAL_INTERFACE = /^(docker|br-|veth|virbr|vmnet|vboxnet|vEthernet|cni|podman|lxc)/;

/** The likeliest to work from a phone comes first. */
export function networkAddresses(interfaces = networkInterfaces()): string[] {
  return Object.entries(interfaces)
    .flatMap(([name, addresses = []]) =>
      addresses
        .filter(({ internal, address }) => !internal && !/^(fe80:|169\.254\.)/.test(address))
        .map(({ address, family }) => ({
          address,
          rank: (VIRTUAL_INTERFACE.test(name) ? 2 : 0) + (family === 'IPv4' ? 0 : 1),
        })),
    )
    .sort((a, b) => a.rank - b.rank)
    .map(({ address }) => address);
}

export function machineNames(): string[] {
  const name = hostname().toLowerCase();
  return [
    ...new Set([...networkAddresses(), name, `${name.replace(/\.local$/, '')}.local`, ...LOOPBACK_NAMES]),
  ];
}
