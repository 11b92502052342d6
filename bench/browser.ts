// Tandem's workspace and ttyd in one Chromium. Both draw with xterm's DOM renderer, whose rows a page can watch.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Browser, Page } from '@playwright/test';
import { launchChromium } from '../e2e/support/browser.ts';
import { until } from '../test/support/wait.ts';
import { SCROLLBACK } from './peers.ts';
import { type Running, withTandem } from './tandem.ts';

export interface Views {
  running: Running;
  /** The pane that Tandem's page shows. */
  pane: string;
  Tandem: Page;
  ttyd: Page;
  /** Gives ttyd's page a fresh shell and terminal. */
  restartTtyd(this: void): Promise<void>;
}

/** The rows of the terminal that has the keyboard. */
export const ROWS = '.xterm:focus-within .xterm-rows';

const HELD_MS = 40;

async function show(browser: Browser, url: string, width: number, height: number): Promise<Page> {
  const page = await browser.newPage({ viewport: { width, height } });
  await page.goto(url);
  await page.locator(ROWS).filter({ hasText: '$' }).waitFor();
  return page;
}

export function withViews<T>(use: (views: Views) => Promise<T>): Promise<T> {
  const open = async (running: Running) => {
    const { owner, env } = running;
    const options = [
      'rendererType=dom',
      `scrollback=${SCROLLBACK}`,
      'fontSize=13',
      'disableLeaveAlert=true',
    ].flatMap((option) => ['-t', option]);
    const server = spawn('ttyd', ['-W', '-i', '127.0.0.1', '-p', '0', ...options, 'bash', '-l'], { env });
    const exited = once(server, 'exit');
    const browser = await launchChromium(['--disable-3d-apis']);
    try {
      let log = '';
      server.stderr.on('data', (text) => (log += text));
      const port = await until(() => /Listening on port: (\d+)/.exec(log)?.[1], Boolean);
      await owner.post('app/welcome', { show: false });
      const { block_id: pane } = await owner.post('panes', { view: 'term', focus: true });
      const { url } = await owner.post('pairing', { grant: 'owner', local: true });
      const Tandem = await show(browser, url, 1240, 790);
      const { rows, cols } = await owner.get(`shells/${pane}/screen`);
      const ttyd = await show(browser, `http://127.0.0.1:${port}`, 1240, 790);
      const restartTtyd = async () => {
        await ttyd.reload();
        await ttyd.locator(ROWS).filter({ hasText: '$' }).waitFor();
        await ttyd.evaluate((size) => (globalThis as any).term.resize(size.cols, size.rows), { rows, cols });
      };
      await restartTtyd();
      return await use({ running, pane, Tandem, ttyd, restartTtyd });
    } finally {
      await browser.close();
      server.kill();
      await exited;
    }
  };
  return withTandem('serve', open, { settings: { 'remote.host': '127.0.0.1' } });
}

/**
 * Presses a key, and gives the time from its event to the end of the frame in which the rows first match `wanted`.
 * With no match in `capMs`, it gives that.
 */
export async function keyToDrawn(page: Page, key: string, wanted: string, capMs = 40_000): Promise<number> {
  const watch = await page.evaluateHandle(
    ([selector, source, cap]) => ({
      took: new Promise<number>((resolve) => {
        const rows = document.querySelector(selector)!;
        const pattern = new RegExp(source);
        let start = 0;
        addEventListener('keydown', (event) => (start = event.timeStamp), { capture: true, once: true });
        const finish = () => {
          observer.disconnect();
          clearTimeout(timer);
          // A new resize observer is called after the layout of the frame under way, or of the next if there is none.
          // A message that is sent then is delivered once that frame has been painted.
          const frame = new ResizeObserver(() => {
            frame.disconnect();
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => resolve(performance.now() - start);
            port2.postMessage(null);
          });
          frame.observe(rows);
        };
        const observer = new MutationObserver(() => start && pattern.test(rows.textContent) && finish());
        const timer = setTimeout(finish, cap);
        observer.observe(rows, { childList: true, subtree: true, characterData: true });
      }),
    }),
    [ROWS, wanted, capMs] as const,
  );
  // Held as a finger would, so that neither its release nor the next question competes with the echo for the page.
  await page.keyboard.press(key, { delay: HELD_MS });
  return watch.evaluate(({ took }) => took);
}
