// Has axe check a page, dark and light, and leaves a picture of each in test-results/screens to be looked at.
import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { ROOT } from './app';

export async function inspect(page: Page, name: string) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-scheme', colorScheme);
    // What a program prints is its own business.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().exclude('.xterm-rows').analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const found = serious.flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} ${target.join()}: ${failureSummary}`),
    );
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
    await page.screenshot({ path: join(ROOT, 'test-results/screens', `${name}-${colorScheme}.png`) });
  }
}
