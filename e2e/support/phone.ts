// A phone that watches one terminal.
import { expect, type Page } from '@playwright/test';
import type { Grant } from '../../src/shared/api/devices';
import type { App } from './app';
import { pairPhone } from './browser';

/** Opens a pane, and watches it from a phone. */
export async function watch(app: App, phone: Page, grant: Grant, size = { rows: 24, cols: 80 }) {
  const { block_id } = await app.owner.post('panes', { view: 'term', title: 'watched', ...size });
  phone.on('pageerror', (error) => app.pageErrors.push(String(error)));
  await pairPhone(phone, (await app.owner.post('pairing', { grant })).url);
  await phone.getByRole('link', { name: 'watched' }).tap();
  await expect(phone.locator('.xterm-rows')).toContainText('$');
  const box = phone.getByLabel('Text for the shell');
  const tap = (name: string) => phone.getByRole('button', { name, exact: true }).tap();
  return {
    phone,
    pane: block_id,
    box,
    tap,
    type: (text: string) => app.owner.post(`shells/${block_id}/keys`, { text }),
    row: (text: RegExp) => phone.locator('.xterm-rows > div').filter({ hasText: text }),
    send: async (text: string, button = 'Send') => {
      await box.fill(text);
      await tap(button);
      await expect(phone.locator('textarea.field', { hasText: text })).toHaveCount(0);
    },
  };
}

export async function expectSameScreen(app: App, phone: Page, shell: string) {
  const plain = (lines: string[]) => lines.map((line) => line.replaceAll('\xa0', ' ').trimEnd());
  await expect(async () => {
    const { lines } = await app.owner.get(`shells/${shell}/screen`);
    expect(plain(await phone.locator('.xterm-rows > div').allTextContents())).toEqual(plain(lines));
  }).toPass();
}
