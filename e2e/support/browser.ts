// The system's Chromium, for phones and for WebGL.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, devices, type Page } from '@playwright/test';

/** A test's page ends before optimising its code, or collecting on other threads, has paid for itself. */
export const SHORT_LIVED = '--js-flags=--max-opt=1 --single-threaded-gc';

export function launchChromium(flags: string[] = [], program = 'chromium'): Promise<Browser> {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
  // WebGL is emulated. Putting the whole page through that emulation as well would be many times slower.
  const args = [
    '--use-angle=swiftshader',
    '--enable-unsafe-swiftshader',
    '--disable-gpu-compositing',
    ...flags,
  ];
  return chromium.launch(executablePath ? { executablePath, args } : { channel: 'chrome', args });
}

export async function closeContexts(browser: Browser): Promise<void> {
  await Promise.all(browser.contexts().map((context) => context.close()));
}

/** It accepts Tandem's own certificate, as a person does at the browser's warning. */
export async function openPhone(browser: Browser): Promise<Page> {
  const context = await browser.newContext({
    ...devices['Pixel 7'],
    ignoreHTTPSErrors: true,
    colorScheme: 'dark',
  });
  return context.newPage();
}

/** Follows a pairing link, keeping the name that the page suggests. */
export async function pairPhone(phone: Page, url: string): Promise<void> {
  await phone.goto(url);
  await phone.getByRole('button', { name: 'Pair', exact: true }).click();
  await phone.getByLabel('Connection').filter({ hasText: 'Live' }).waitFor();
}
