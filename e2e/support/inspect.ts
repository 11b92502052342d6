// Has axe check a page, dark and light, and leaves a picture of each in test-results/screens to be looked at.
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { ROOT } from './app';
import { axe, COLOUR_RULES } from './axe';

/** Serious findings anywhere fail the test. With `part`, a selector, any finding in that part does. */
export async function inspect(page: Page, name: string, part?: string) {
  // What a program prints is its own business.
  const scope = part ? { include: part } : { exclude: '.xterm-rows' };
  // The scheme that shows comes first, since changing it redraws the whole page.
  const dark = await page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches);
  const schemes = dark ? (['dark', 'light'] as const) : (['light', 'dark'] as const);
  for (const colorScheme of schemes) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-scheme', colorScheme);
    const rules = colorScheme === schemes[0] ? undefined : COLOUR_RULES;
    const { violations } = await axe(page, { ...scope, rules });
    const found = violations.filter(({ impact }) => part || impact === 'serious' || impact === 'critical');
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
    if (process.env.TANDEM_TEST_PICTURES === 'off') continue;
    await page.screenshot({ path: join(ROOT, 'test-results/screens', `${name}-${colorScheme}.png`) });
  }
}
