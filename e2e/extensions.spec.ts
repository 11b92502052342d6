// Turning the Terminal panel off and removing it, and the example that takes its place, through the window.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isAlive } from '../test/support/children';
import { ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { startPuppet } from './support/puppet';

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

test('the Terminal panel is turned off, removed and replaced, and an extension that throws is turned off', async ({
  unstarted: app,
}) => {
  const puppet = await startPuppet();
  app.writeSettings({ 'agents.acp': { puppet: puppet.command } });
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
  try {
    await app.launch();
    await app.focusedShell();
    const { extensions } = await app.owner.get('extensions');
    const { title } = extensions.find(({ name }: any) => name === 'chat-terminal');
    const pane = { view: 'agent', provider: 'puppet', cwd: app.home, focus: true };
    const { block_id: id } = await app.owner.post('panes', pane);
    await expect(app.panes.getByLabel('Message', { exact: true })).toBeFocused();
    await app.enter('Run it');
    const turn = await puppet.turn();
    const call = { toolCallId: 'a', title: 'expr 40 + 2', kind: 'execute', status: 'completed' };
    turn.update({ sessionUpdate: 'tool_call', ...call });
    turn.end();
    await app.owner.post('shell/create', { agent_block_id: id, cmd: 'sleep 600' });

    await test.step("an extension's command is given a shortcut", async () => {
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

    await test.step('off, its links go and its shell ends, but the tray and the drawer stay', async () => {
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
      await expect(app.panes.locator('.panel, .card-actions')).toHaveCount(0);
      await expect(button('Terminal panel')).toHaveCount(0);
      await expect(button(/^running/)).toHaveCount(0);
      await expect(button('Stop sleep 600')).toBeVisible();
      await expect(app.panes.locator('.drawer-bar')).toBeVisible();
      await app.shortcut('P');
      await app.page.getByRole('combobox').fill('Show or Hide Panel');
      await expect(app.page.getByRole('option', { name: 'Files Panel' })).toBeVisible();
      await expect(app.page.getByRole('option', { name: 'Terminal Panel' })).toHaveCount(0);
      await app.page.keyboard.press('Escape');
      await app.command('Keyboard Shortcuts');
      await expect(settings().getByRole('button', { name: 'toggle (not available): F6' })).toBeAttached();
      await app.page.keyboard.press('Escape');
    });

    await test.step('on, it is back in its place, and a removal survives a restart', async () => {
      await manage(async () => {
        await row(title).getByRole('switch').press('Space');
        await expect(app.panes.locator('[data-panel=terminal]')).toHaveAttribute('data-place', 'left');
        await row(title)
          .getByRole('button', { name: `Remove ${title}` })
          .press('Enter');
        await row(title).getByRole('button', { name: 'Remove', exact: true }).press('Enter');
        await expect(row(title).getByRole('button', { name: 'Undo' })).toBeFocused();
      });
      await app.end();
      await app.launch();
      await expect(button('Files panel')).toBeVisible();
      await expect(button('Terminal panel')).toHaveCount(0);
    });

    await test.step('the example, from outside the source tree, takes its place', async () => {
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
      await button('Pin this command').click();
      await expect(app.panes.locator('.pane-extras')).toHaveText('1 pinned');
      await app.owner.post('agent-tools/pin_command', { agent_block_id: id, input: { command: 'make' } });
      await button('Unpin make').click();
      await expect(button('Run make')).toHaveCount(0);
      await button('Run expr 40 + 2').click();
      await expect(panel('Pinned').getByRole('region', { name: 'Output' })).toHaveText('42');
      await inspect(app.page, 'extension-example', '.pane:not([hidden])');
      await button('Pin').click();
      await expect(app.page.locator('.notice')).toHaveText('Give a command.');
      await app.command('Show or Hide Pinned Commands');
      await expect(panel('Pinned')).toHaveCount(0);
    });

    await test.step('wherever an extension throws, it is turned off and the page goes on', async () => {
      const folder = join(app.home, 'faulty');
      const manifest = { name: 'faulty', title: 'Faulty', description: 'Throws.', version: '0.1.0' };
      mkdirSync(folder);
      writeFileSync(join(folder, 'tandem-extension.json'), JSON.stringify({ ...manifest, client: 'a.js' }));
      writeFileSync(join(folder, 'a.js'), FAULTY);
      const setFault = (fault: string) =>
        app.page.evaluate((name) => void Object.assign(globalThis, { fault: name }), fault);
      await setFault('button');
      await app.owner.post('extensions', { folder });
      await button('Faulty panel').click();
      await panel('Faulty').hover();
      await app.page.mouse.wheel(0, 500);
      await expect
        .poll(() =>
          panel('Faulty')
            .locator('.panel-view')
            .evaluate((view) => view.scrollTop),
        )
        .toBeGreaterThan(0);
      await button('Widget').click();
      await expect(button('Faulty panel')).toHaveCount(0);
      await app.command('Extensions…');
      await expect(row('Faulty').getByRole('alert')).toContainText('Broke in its button');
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

    await test.step('removing the example and undoing the removal brings the Terminal panel back', async () => {
      await settings().getByRole('button', { name: 'Remove Pinned commands' }).click();
      await inspect(app.page, 'extensions', '.settings');
      await settings().getByRole('button', { name: 'Remove', exact: true }).click();
      await expect(row('Pinned commands')).toHaveCount(0);
      await row(title).getByRole('button', { name: 'Undo' }).click();
      await expect(row(title).getByRole('switch')).toBeChecked();
      await app.page.keyboard.press('Escape');
      await button('Terminal panel').click();
      await expect(panel('Terminal')).toHaveAttribute('data-place', 'left');
      await expect(app.panes.locator('.pane-extras')).toBeHidden();
    });
  } finally {
    puppet.close();
  }
});
