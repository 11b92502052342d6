// The desktop app, with a hold on its window's page.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { until } from '../test/support/wait.ts';
import { type Running, withTandem } from './tandem.ts';

export const DEBUGGING = '--remote-debugging-port=0';

/** The first page of an Electron that was started with `DEBUGGING`, and has this folder for its `userData`. */
export async function withPageOf<T>(userData: string, use: (page: Page) => Promise<T>): Promise<T> {
  const file = join(userData, 'DevToolsActivePort');
  const [port] = (await until(() => (existsSync(file) ? readFileSync(file, 'utf8') : ''), Boolean)).split(
    '\n',
  );
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
  try {
    return await use((await until(() => browser.contexts()[0]?.pages()[0], Boolean))!);
  } finally {
    await browser.close();
  }
}

export function withWindow<T>(
  use: (tandem: Running, page: Page) => Promise<T>,
  { settings = {}, flags = [] as string[], env = {} } = {},
): Promise<T> {
  const connect = (tandem: Running) =>
    withPageOf(join(tandem.env.TANDEM_HOME!, 'window'), async (page) => {
      await page.locator('.stage').waitFor();
      return use(tandem, page);
    });
  return withTandem('desktop', connect, { settings, env, flags: [DEBUGGING, ...flags] });
}
