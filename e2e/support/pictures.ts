// Saves the manual's pictures, when `npm run screenshot` asks for them.
import { writeFileSync } from 'node:fs';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pngQuantize } from '@napi-rs/image';
import { expect, type Locator, type Page } from '@playwright/test';
import { ROOT } from './app';

export const PICTURES = process.env.TANDEM_PICTURES;

/** Saves the page, or one part of it, in the dark theme and with a palette, which keeps the file small. */
export async function savePicture(page: Page, name: string, part?: Locator): Promise<void> {
  if (!PICTURES) return;
  await page.emulateMedia({ colorScheme: 'dark' });
  await expect(page.locator('html')).toHaveAttribute('data-scheme', 'dark');
  const shown = await (part ?? page.locator('body')).innerText();
  for (const local of [tmpdir(), ROOT, hostname()]) expect(shown).not.toContain(local);
  const picture = await (part ?? page).screenshot({ animations: 'disabled', scale: 'css' });
  writeFileSync(join(PICTURES, `${name}.png`), await pngQuantize(picture));
}
