// Turning the Terminal panel off and removing it, and the example that takes its place, through the window.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAlive } from '../test/support/children';
import { ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

/** It throws in whichever place the page's `fault` names. */
const FAULTY = `import { createElement as h, useEffect } from 'react';
const { fault } = globalThis;
const trip = (place) => { if (fault === place) throw new Error('Broke in its ' + place); };
trip('import');
export default function (tandem) {
  trip('start');
  setTimeout(() => trip('timer'));
  Promise.resolve().then(() => trip('promise'));
  const id = fault === 'clash' ? 'git' : 'faulty';
  tandem.addPanel({ id, title: fault === 'title' ? {} : 'Faulty', active: () => trip('predicate'), View: () => h('pre', null, 'line\\n'.repeat(200)) });
  const undo = tandem.addWidget(() => {
    trip('render');
    useEffect(() => {
      if (fault === 'unmount') undo();
      return () => trip('unmount');
    }, []);
    return h('button', { onClick: async () => trip('button') }, 'Widget');
  });
}`;

const scene = story(async ({ app, withPuppet }) => {
  const puppet = await withPuppet();
  const button = (name: string | RegExp) => app.panes.getByRole('button', { name, exact: true });
  const panel = (name: string) => app.panes.getByRole('region', { name, exact: true });
  const tray = () => app.panes.getByRole('list', { name: 'Running jobs' });
  const settings = () => app.page.getByRole('dialog', { name: 'Settings' });
  const row = (name: string) => settings().getByRole('listitem', { name, exact: true });
  const manage = async (work: () => Promise<void>) => {
    await app.command('Extensions…');
    await work();
    await app.page.keyboard.press('Escape');
  };
  const install = async (folder: string) => {
    await settings().getByLabel('Install from a folder').fill(folder);
    await app.page.keyboard.press('Enter');
  };

  await app.launch();
  await app.focusedShell();
  const { extensions } = await app.owner.get('extensions');
  const { title } = extensions.find(({ name }) => name === 'chat-terminal')!;
  const pane = { view: 'agent', provider: 'puppet', cwd: app.home, focus: true } as const;
  const { block_id: id } = await app.owner.post('panes', pane);
  await expect(app.panes.getByLabel('Message', { exact: true })).toBeFocused();
  await app.enter('Run it');
  const turn = await puppet.turn();
  const call = { toolCallId: 'a', title: 'expr 40 + 2', kind: 'execute', status: 'completed' };
  turn.update({ sessionUpdate: 'tool_call', ...call });
  turn.end();
  await app.owner.post('shell/create', { agent_block_id: id, cmd: 'sleep 600' });
  return { app, id, title, button, panel, tray, settings, row, manage, install };
});

const faultyFolder = () => join(scene().app.home, 'faulty');
const setFault = (fault: string) =>
  scene().app.page.evaluate((name) => void Object.assign(globalThis, { fault: name }), fault);

test("an extension's command is given a shortcut", async () => {
  const { app, panel, settings } = scene();
  await app.command('Keyboard Shortcuts');
  await settings().getByLabel('Search key bindings').fill('terminal panel');
  await settings().getByRole('button', { name: 'Change Show or Hide Terminal Panel: None' }).click();
  await app.page.keyboard.press('F6');
  await expect(settings().getByRole('button', { name: 'Terminal Panel: F6' })).toBeVisible();
  await app.page.keyboard.press('Escape');
  await app.page.keyboard.press('F6');
  await expect(panel('Terminal')).toBeVisible();
  await app.page.keyboard.press('F6');
  await expect(panel('Terminal')).toHaveCount(0);
});

test('turning the Terminal panel off ends its shell', async () => {
  const { app, title, button, panel, tray, row, manage } = scene();
  await expect(app.panes.locator('.card-actions button')).toHaveCount(1);
  await tray()
    .getByRole('button', { name: /^running/ })
    .click();
  await button('Move the Terminal panel').press('ArrowLeft');
  await panel('Terminal').getByRole('tab', { name: 'Your shell' }).click();
  await expect(panel('Terminal').locator('.xterm-rows')).toContainText('$');
  await panel('Terminal').locator('.xterm').click();
  const pid = await app.startProcess('601');
  await manage(async () => {
    await row(title).getByRole('switch').click();
    await expect(row(title)).toContainText('Off');
  });
  await expect.poll(() => isAlive(pid)).toBe(false);
});

test('off, its links go, but the tray and the drawer stay', async () => {
  const { app, button } = scene();
  await expect(app.panes.locator('.panel, .card-actions')).toHaveCount(0);
  expect(await app.panelsOffered()).not.toContain('Terminal');
  await expect(button(/^running/)).toHaveCount(0);
  await expect(button('Stop sleep 600')).toBeVisible();
  await app.choose('Open Drawer');
  await expect(app.panes.locator('.drawer .xterm')).toBeVisible();
  await app.choose('Fold Drawer');
});

test('off, its command leaves the palette and keeps its shortcut', async () => {
  const { app, settings } = scene();
  await app.shortcut('P');
  await app.page.getByRole('combobox').fill('Show or Hide Panel');
  await expect(app.page.getByRole('option', { name: 'Files Panel' })).toBeVisible();
  await expect(app.page.getByRole('option', { name: 'Terminal Panel' })).toHaveCount(0);
  await app.page.keyboard.press('Escape');
  await app.command('Keyboard Shortcuts');
  await expect(settings().getByRole('button', { name: 'toggle (not available): F6' })).toBeAttached();
  await app.page.keyboard.press('Escape');
});

test('on again, it is back in its place', async () => {
  const { app, title, row, manage } = scene();
  await manage(async () => {
    await row(title).getByRole('switch').press('Space');
    await expect(app.panes.locator('[data-panel=terminal]')).toHaveAttribute('data-place', 'left');
  });
});

test('its removal survives a restart', async () => {
  const { app, title, row, manage } = scene();
  await manage(async () => {
    await row(title)
      .getByRole('button', { name: `Remove ${title}` })
      .press('Enter');
    await row(title).getByRole('button', { name: 'Remove', exact: true }).press('Enter');
    await expect(row(title).getByRole('button', { name: 'Undo' })).toBeFocused();
  });
  await app.end();
  await app.launch();
  expect(await app.panelsOffered()).toEqual(['Files']);
});

test('the example, from outside the source tree, takes its place', async () => {
  const { app, title, panel, settings, row, manage, install } = scene();
  const folder = join(app.home, 'example');
  cpSync(join(ROOT, 'examples/pinned-commands'), folder, { recursive: true });
  await manage(async () => {
    await expect(row(title)).toContainText('Removed');
    await install(app.home);
    await expect(settings().getByRole('alert')).toContainText('tandem-extension.json');
    await install(folder);
    await expect(row('Pinned commands').getByRole('switch')).toBeChecked();
  });
  await expect(panel('Pinned')).toHaveAttribute('data-place', 'left');
});

test('the example pins commands for the person and the agent, and runs them', async () => {
  const { app, id, button, panel } = scene();
  await button('Pin this command').click();
  await expect(app.panes.locator('.pane-extras')).toHaveText('1 pinned');
  await app.owner.post('agent-tools/pin_command', { agent_block_id: id, input: { command: 'make' } });
  await button('Unpin make').click();
  await expect(button('Run make')).toHaveCount(0);
  await button('Run expr 40 + 2').click();
  await expect(panel('Pinned').getByRole('region', { name: 'Output' })).toHaveText('42');
  await inspect(app.page, 'extension-example', '.pane:not([hidden])');
});

test("an extension's refusal shows as a notice", async () => {
  const { app, button } = scene();
  await button('Pin').click();
  await expect(app.page.locator('.notice')).toHaveText('Give a command.');
});

test("the example's command hides its panel", async () => {
  const { app, panel } = scene();
  await app.command('Show or Hide Pinned Commands');
  await expect(panel('Pinned')).toHaveCount(0);
});

test("an extension's panel scrolls when its view is too tall", async () => {
  const { app, button, panel } = scene();
  const folder = faultyFolder();
  const manifest = { name: 'faulty', title: 'Faulty', description: 'Throws.', version: '0.1.0' };
  mkdirSync(folder);
  writeFileSync(join(folder, 'tandem-extension.json'), JSON.stringify({ ...manifest, client: 'a.js' }));
  writeFileSync(join(folder, 'a.js'), FAULTY);

  await setFault('button');
  await app.owner.post('extensions', { folder });
  await button('Widget').waitFor();
  await app.choose('Show Faulty Panel');
  await panel('Faulty').hover();
  await app.page.mouse.wheel(0, 500);
  await expect
    .poll(() =>
      panel('Faulty')
        .locator('.panel-view')
        .evaluate((view) => view.scrollTop),
    )
    .toBeGreaterThan(0);
});

test('an extension whose button throws is turned off, and the page goes on', async () => {
  const { app, button, row } = scene();
  await button('Widget').click();
  await expect(button('Widget')).toHaveCount(0);
  expect(await app.panelsOffered()).not.toContain('Faulty');
  await app.command('Extensions…');
  await expect(row('Faulty').getByRole('alert')).toContainText('Broke in its button');
});

test('wherever else an extension throws, it is turned off with the reason', async () => {
  const { row } = scene();
  const places = ['import', 'start', 'timer', 'promise', 'predicate', 'render', 'unmount'];
  for (const [fault, error] of [
    ...places.map((place) => [place, `Broke in its ${place}`] as const),
    ['title', 'A panel needs "title", as text.'],
    ['clash', 'The panel id "git" is taken by Tandem.'],
  ] as const) {
    await setFault(fault);
    await row('Faulty').getByRole('switch').click();
    await expect(row('Faulty').getByRole('alert')).toContainText(error);
  }
});

test('a client half that does not load says why', async () => {
  const { settings, row, install } = scene();
  const folder = faultyFolder();
  for (const [script, error] of [
    [`\nconst list = <ul>{[]}</ul>;\n`, /client half did not load: .* at line 2\. Any JSX/],
    ['const const a;', /client half did not load: Unexpected token 'const'/],
    [
      `import 'react/jsx-runtime'; import('react'); import './b.js';`,
      'imports "./b.js", but may import only',
    ],
  ] as const) {
    writeFileSync(join(folder, 'a.js'), script);
    await install(folder);
    await expect(row('Faulty').getByRole('alert')).toContainText(error);
    await expect(settings().getByLabel('Install from a folder')).toHaveValue('');
  }
});

test('removing the example and undoing the removal brings the Terminal panel back', async () => {
  const { app, title, panel, settings, row } = scene();
  await settings().getByRole('button', { name: 'Remove Pinned commands' }).click();
  await inspect(app.page, 'extensions', '.settings');
  await settings().getByRole('button', { name: 'Remove', exact: true }).click();
  await expect(row('Pinned commands')).toHaveCount(0);
  await row(title).getByRole('button', { name: 'Undo' }).click();
  await expect(row(title).getByRole('switch')).toBeChecked();
  await app.page.keyboard.press('Escape');
  await expect.poll(() => app.panelsOffered()).toContain('Terminal');
  await app.choose('Show Terminal Panel');
  await expect(panel('Terminal')).toHaveAttribute('data-place', 'left');
  await expect(app.panes.locator('.pane-extras')).toBeHidden();
});
