// The bytes that a phone with an empty cache receives, from the pairing link to a drawn terminal that it can type into.
import { launchChromium, openPhone, pairPhone } from '../e2e/support/browser.ts';
import { withTandem } from './tandem.ts';

const TARGET_BYTES = 300_000;

export function phone(): Promise<boolean> {
  return withTandem(
    'serve',
    async ({ owner }) => {
      await owner.post('panes', { view: 'term', title: 'measured' });
      const browser = await launchChromium();
      try {
        const page = await openPhone(browser);
        const network = await page.context().newCDPSession(page);
        // Streams never finish, so they are counted as they come.
        const received = new Map<string, number>();
        network.on('Network.dataReceived', ({ requestId, encodedDataLength }) =>
          received.set(requestId, (received.get(requestId) ?? 0) + encodedDataLength),
        );
        network.on('Network.loadingFinished', ({ requestId, encodedDataLength }) =>
          received.set(requestId, encodedDataLength),
        );
        network.on('Network.webSocketFrameReceived', ({ requestId, response }) =>
          received.set(
            requestId,
            (received.get(requestId) ?? 0) + Buffer.byteLength(response.payloadData, 'base64'),
          ),
        );
        await network.send('Network.enable');
        const total = () => [...received.values()].reduce((sum, bytes) => sum + bytes, 0);
        const report = (what: string) =>
          console.log(`${what}: ${(total() / 1000).toFixed(0)} KB in ${received.size} responses`);

        await pairPhone(page, (await owner.post('pairing', { grant: 'type' })).url);
        report('To the list of panes');
        await page.getByRole('link', { name: 'measured' }).tap();
        await page.locator('.xterm-rows', { hasText: '$' }).waitFor();
        await page.evaluate('document.fonts.ready');
        report('To a drawn terminal, with headers (target: under 300 KB)');
        return total() < TARGET_BYTES;
      } finally {
        await browser.close();
      }
    },
    { settings: { 'remote.host': '127.0.0.1' } },
  );
}
