import { expect, test } from 'vitest';
import { faultOf } from '@shared/settings/check';
import { networkAddresses } from './addresses';
import { type Binding, routesTo } from './origins';

function addressesOf(interfaces: Record<string, string[]>) {
  const entries = Object.entries(interfaces).map(([name, addresses]) => [
    name,
    addresses.map((address) => ({ address, internal: name === 'lo' })),
  ]);
  return networkAddresses(Object.fromEntries(entries));
}

const LAPTOP = addressesOf({
  lo: ['127.0.0.1', '::1'],
  docker0: ['172.17.0.1'],
  wlan0: ['fe80::1', '2001:db8::5', '192.168.1.5'],
  eth0: ['169.254.7.7'],
  tailscale0: ['100.101.102.103'],
});

function offered(binding: Partial<Binding>, publicUrl = '', addresses = LAPTOP) {
  return routesTo({ host: '', port: 7000, certificate: {}, ...binding }, publicUrl, addresses).map(
    ({ origin, kind, trust }) => `${origin} ${kind} ${trust}`,
  );
}

test("Tailscale's address comes first and a container bridge's last, and link-local ones are left out", () => {
  expect(offered({})).toEqual([
    'https://100.101.102.103:7000 tailscale warns',
    'https://192.168.1.5:7000 network warns',
    'https://[2001:db8::5]:7000 network warns',
    'https://172.17.0.1:7000 virtual warns',
  ]);
});

test("Tailscale is found on macOS and Windows, and a carrier's address in the same range is not taken for it", () => {
  const first = (interfaces: Record<string, string[]>) =>
    addressesOf({ wwan0: ['100.70.0.1'], ...interfaces })[0];
  const tailscale = { address: '100.80.0.1', kind: 'tailscale' };
  expect(first({ utun4: ['fd7a:115c:a1e0::1', '100.80.0.1'] })).toEqual(tailscale);
  expect(first({ Tailscale: ['100.80.0.1'] })).toEqual(tailscale);
  expect(first({})).toEqual({ address: '100.70.0.1', kind: 'network' });
});

test('only addresses that the listener is bound to are offered', () => {
  expect(offered({ host: '0.0.0.0' }).join()).not.toContain('[');
  expect(offered({ host: '100.101.102.103' })).toEqual(['https://100.101.102.103:7000 tailscale warns']);
  expect(offered({ host: '::1' })).toEqual(['https://[::1]:7000 loopback warns']);
  expect(offered({}, '', [])).toEqual(['https://127.0.0.1:7000 loopback warns']);
});

test("a public URL comes before all, then the names in the user's certificate", () => {
  expect(offered({ certificate: { ownNames: ['box.test'] } }, 'https://Tandem.test/').slice(0, 3)).toEqual([
    'https://tandem.test public trusted',
    'https://box.test:7000 certificate trusted',
    'https://100.101.102.103:7000 tailscale warns',
  ]);
  expect(offered({}, 'https://box.test:7000')[0]).toBe('https://box.test:7000 public warns');
  expect(offered({ host: '127.0.0.1', certificate: undefined }, 'http://box.test')).toEqual([
    'http://box.test public plain',
  ]);
});

test.each([
  'tandem.test',
  'ftp://tandem.test',
  'https://tandem.test/path',
  'https://me@tandem.test',
  'https://tandem.test:99999',
  'https://[nonsense',
])('%s is refused as a public URL, with an example', (url) => {
  expect(faultOf('remote.publicUrl', url, false)).toContain('such as "https://');
});
