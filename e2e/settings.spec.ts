// The settings page and settings.json, in Electron.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { THEMES } from '../src/shared/themes';
import type { App } from './support/app';
import { axe } from './support/axe';
import { expect } from './support/fixtures';
import { test } from './support/shared-app';

const pathOf = (app: App) => join(app.dataFolder, 'settings.json');
const fileOf = (app: App) => readFileSync(pathOf(app), 'utf8');
const valueOf = async (app: App, key: string) => (await app.owner.get('settings')).values[key];
const background = (app: App) =>
  app.page.evaluate(() => document.documentElement.style.getPropertyValue('--bg'));

/** Keeps the remote listener on loopback, on line 2, so the given lines start at line 3. */
function writeLines(app: App, ...lines: string[]): string {
  const text = ['\uFEFF{', '  "remote.host": "127.0.0.1",', ...lines, '}', ''].join('\r\n');
  writeFileSync(pathOf(app), text);
  return text;
}

async function openPage(app: App, section: string): Promise<Locator> {
  await app.shortcut('Comma');
  const page = app.page.getByRole('dialog', { name: 'Settings' });
  await page.getByRole('tab', { name: section }).click();
  return page;
}

test('the page edits the file and keeps its comments, BOM and line ends', async ({ app }) => {
  const before = writeLines(app, '  // For the projector', '  "font.size": 20, // was 13');
  const page = await openPage(app, 'Appearance');
  const size = page.getByRole('textbox', { name: 'Font size' });
  await expect(size).toHaveValue('20');

  await size.fill('200');
  await size.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('Font size must be a number from 6 to 72.');
  await expect(size).toHaveValue('200');
  expect(fileOf(app)).toBe(before);

  await size.fill('15');
  await size.press('Enter');
  await expect.poll(() => fileOf(app)).toBe(before.replace('20', '15'));
  await expect(page.getByRole('alert')).toHaveCount(0);

  await page.getByRole('button', { name: 'Reset Font size' }).click();
  await expect(size).toHaveValue('13');
  expect(fileOf(app)).toBe(before.replace('"font.size": 20,', ''));
});

test('an ACP agent is added and removed on the page', async ({ app }) => {
  const page = await openPage(app, 'Agents');
  const command = page.getByLabel('Agent 1 command');
  await page.getByLabel('Agent 1 name').fill('mine');
  await command.press('Enter');
  await expect(page.getByRole('alert')).toHaveText('Give “mine” a command.');
  await command.fill('"my agent" --acp');
  await command.press('Enter');
  await expect.poll(() => valueOf(app, 'agents.acp')).toEqual({ mine: ['my agent', '--acp'] });
  await page.getByRole('button', { name: 'Remove mine' }).click();
  await expect.poll(() => valueOf(app, 'agents.acp')).toEqual({});
});

test('closing the page saves the field that was being edited', async ({ app }) => {
  const page = await openPage(app, 'Appearance');
  await page.getByRole('textbox', { name: 'Font', exact: true }).fill('Iosevka');
  await app.page.keyboard.press('Escape');
  await expect.poll(() => valueOf(app, 'font.family')).toBe('Iosevka');
});

test('a saved file applies at once, and a bad value is named and falls back alone', async ({ app }) => {
  const text = writeLines(app, '  "theme.dark": "nord",', '  "font.size": "big",');
  const banner = app.page.locator('.toasts > .settings-problems');
  await expect(banner).toContainText('line 4: "font.size" must be a number from 6 to 72, not "big".');
  await expect.poll(() => background(app)).toBe(THEMES.nord.background);
  expect(await valueOf(app, 'font.size')).toBe(13);
  expect(fileOf(app)).toBe(text);

  writeLines(app, '  "theme.dark": "nord');
  await expect(banner).toContainText('line 3: Syntax error');
  expect(await background(app)).toBe(THEMES.nord.background);
  const page = await openPage(app, 'Terminal');
  await page.getByRole('checkbox', { name: 'Screen-reader mode' }).click();
  await expect(page.getByRole('tabpanel').getByRole('alert')).toContainText('Fix the syntax error on line 3');

  writeLines(app);
  await expect(banner).toHaveCount(0);
});

test('the banner opens the file at the bad line', async ({ app }) => {
  const editor = ['/bin/sh', '-c', 'echo "$0" > ~/opened', '{file}:{line}'];
  writeLines(app, `  "editor.command": ${JSON.stringify(editor)},`, '  "font.sise": 14');
  writeFileSync(join(app.home, 'opened'), '');
  await app.page.getByRole('button', { name: 'Open file' }).click();
  await expect.poll(() => readFileSync(join(app.home, 'opened'), 'utf8')).toBe(`${pathOf(app)}:4\n`);
});

test('the theme follows the system until a mode is chosen', async ({ app }) => {
  expect(await background(app)).toBe(THEMES['tandem-dark'].background);
  await app.page.emulateMedia({ colorScheme: 'light' });
  await expect.poll(() => background(app)).toBe(THEMES['tandem-light'].background);

  const page = await openPage(app, 'Appearance');
  await page.getByRole('radio', { name: 'Solarized Light' }).click();
  await expect.poll(() => background(app)).toBe(THEMES['solarized-light'].background);
  await page.getByRole('radio', { name: 'System' }).press('ArrowRight');
  await expect.poll(() => background(app)).toBe(THEMES['tandem-dark'].background);
});

test('a recorded shortcut wins over a default, until it is reset', async ({ app }) => {
  await app.menu('shortcuts.open');
  await expect(app.page.getByRole('searchbox', { name: 'Search key bindings' })).toBeFocused();
  await app.page.keyboard.type('split right');
  const row = app.page.locator('.binding');
  await expect(row).toHaveCount(1);
  await app.page.keyboard.press('Tab');
  await app.page.keyboard.press('Enter');
  await app.page.keyboard.press('x');
  await expect(row).toContainText('X is needed for typing');
  await app.shortcut('T');
  await expect(row).toContainText('already runs New Tab');
  await row.getByRole('button', { name: 'Use it here' }).click();
  await app.page.getByRole('searchbox').fill('tab.new');
  await expect(row).toContainText('now runs Split Right');
  await app.page.getByRole('dialog').getByRole('button', { name: 'Close', exact: true }).click();

  await app.shortcut('T');
  await expect(app.panes).toHaveCount(2);

  const page = await openPage(app, 'Key bindings');
  await page.getByRole('button', { name: 'Reset Split Right' }).click();
  await page.getByRole('button', { name: 'Remove the shortcut for Split Down' }).click();
  await expect.poll(async () => (await app.owner.get('settings')).keys).toEqual({ 'pane.splitDown': null });
  await app.page.keyboard.press('Escape');
  await app.shortcut('T');
  await expect(app.panes).toHaveCount(1);
});

test('the shell, its arguments and the scrollback apply to new panes', async ({ app }) => {
  const first = await app.focusedShell();
  const page = await openPage(app, 'Shell');
  await page.getByRole('textbox', { name: 'Program' }).fill('/bin/sh');
  await page
    .getByRole('textbox', { name: 'Arguments' })
    .fill('-c\nseq 500; echo "$0"; printf "$ "; cat\ntwo words');
  await page.getByRole('tab', { name: 'Terminal' }).click();
  await page.getByRole('textbox', { name: 'Scrollback' }).fill('20');
  await app.page.keyboard.press('Escape');
  await expect.poll(() => valueOf(app, 'terminal.scrollback')).toBe(20);

  await app.shortcut('T');
  const shell = await app.focusedShell(first);
  await app.shows(shell, '500\ntwo words');
  const { lines, rows } = await app.owner.get(`shells/${shell}/screen?scrollback=1000`);
  expect(lines).toHaveLength(rows + 20);
});

test('every section passes an accessibility check', async ({ app }) => {
  writeLines(app, '  "font.size": 0');
  const page = await openPage(app, 'Appearance');
  await expect(page.getByRole('button', { name: 'Open file' })).toBeVisible();
  for (const tab of await page.getByRole('tab').all()) {
    await tab.click();
    const { violations } = await axe(app.page, { include: '.settings' });
    expect(violations).toEqual([]);
  }
});

test('in every theme, text and status colours keep 4.5:1 on every surface', async ({ app }) => {
  await app.page.evaluate(() => {
    const samples = document.body.appendChild(document.createElement('div'));
    samples.id = 'samples';
    samples.style.cssText = 'position: fixed; inset: 0; z-index: 1000; background: var(--bg)';
    for (const surface of ['bg', 'chrome', 'raised']) {
      const row = samples.appendChild(document.createElement('div'));
      row.style.background = `var(--${surface})`;
      const inks = ['text', 'muted', 'accent', 'working', 'needs-you', 'done', 'failed'];
      for (const [ink, fill] of [
        ...inks.map((name) => [name, 'selected']),
        ['on-accent', 'accent'],
        ['on-accent', 'failed'],
      ]) {
        const sample = row.appendChild(document.createElement('p'));
        sample.textContent = `${ink} on ${surface}`;
        sample.style.cssText = `color: var(--${ink}); background: var(--${fill})`;
      }
    }
  });
  for (const [id, theme] of Object.entries(THEMES)) {
    await app.owner.patch('settings', { set: { 'theme.mode': theme.scheme, [`theme.${theme.scheme}`]: id } });
    await expect.poll(() => background(app)).toBe(theme.background);
    const found = await axe(app.page, { include: '#samples', rules: ['color-contrast'], countPassed: true });
    expect(found, id).toEqual({ violations: [], passed: 27 });
  }
});
