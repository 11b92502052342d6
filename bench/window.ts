// The desktop app, with a hold on its window's page.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { until } from '../test/support/wait.ts';
import { type Running, withTandem } from './tandem.ts';

export function withWindow<T>(
  use: (tandem: Running, page: Page) => Promise<T>,
  { settings = {}, flags = [] as string[] } = {},
): Promise<T> {
  const connect = async (tandem: Running) => {
    const file = join(tandem.env.TANDEM_HOME!, 'window/DevToolsActivePort');
    const [port] = (await until(() => (existsSync(file) ? readFileSync(file, 'utf8') : ''), Boolean)).split(
      '\n',
    );
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    try {
      const page = await until(() => browser.contexts()[0]?.pages()[0], Boolean);
      await page!.locator('.stage').waitFor();
      return await use(tandem, page!);
    } finally {
      await browser.close();
    }
  };
  return withTandem('desktop', connect, { settings, flags: ['--remote-debugging-port=0', ...flags] });
}
