// What the person sees of an agent's commands: passwords, drafts, and a shell that has lost its marks.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../test/support/wait';
import type { App } from './support/app';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';
import { test } from './support/shared-app';

async function asAgent(app: App) {
  await app.resizeWindow(800, 600);
  const pane = await app.focusedShell();
  const agent = await app.agentOf(pane);
  const { shell_id: shell } = await agent.post('ptyshell/create');
  const call = (name: string, body: object) => agent.post(`ptyshell/${name}`, { shell_id: shell, ...body });
  const run = (command: string) =>
    until(
      () => call('run', { command }),
      ({ state }) => state !== 'human_typing',
    );
  return {
    pane,
    shell,
    run,
    done: () => call('wait', { until: 'done' }),
    bar: app.page.locator('.drawer-bar'),
  };
}

test('a password typed with no click, or again while it is checked, reaches only its prompt', async ({
  app,
}) => {
  const { pane, shell, run, done, bar } = await asAgent(app);
  const form = app.page.getByRole('form', { name: 'Password prompt' });
  const box = form.getByLabel('Password for bash');
  const typeInPane = (text: string) => app.owner.post(`shells/${pane}/keys`, { text });
  writeFileSync(
    join(app.home, 'unlock'),
    `read -s -p Password: word; echo; until [ -e go ]; do sleep 0.05; done; echo Sorry.
     read -s -p Password: word; echo " \${#word} characters"`,
  );

  await test.step('a full-screen program and a draft keep the keyboard, and the box says so', async () => {
    await typeInPane(`printf '\\e[?1049h'; echo "full"screen; read; printf '\\e[?1049l'\r`);
    await expect(app.drawn(pane)).toContainText('fullscreen');
    expect(await run('bash unlock')).toMatchObject({ state: 'needs_secret' });
    await expect(bar).toContainText('Waiting for a password');
    await expect(app.rows.getByLabel('needs you')).toBeVisible();
    await expect(form).toContainText('bash unlock');
    await expect(form).toContainText(/does not have the keyboard.*full-screen/);
    await typeInPane('\recho mine');
    await expect(form).toContainText(/does not have the keyboard.*unfinished/);
    await expect(box).not.toBeFocused();
    await inspect(app.page, '800-password-waiting');
    await typeInPane('\x15');
  });

  await test.step('Esc gives the keyboard back', async () => {
    await expect(box).toBeFocused();
    await expect(box).toHaveAttribute('type', 'password');
    await app.page.keyboard.type('unclicked-sesame');
    await expect(box).toHaveValue('unclicked-sesame');
    await app.page.keyboard.press('Escape');
    expect(await app.focusedShell()).toBe(pane);
    await expect(form).toContainText('does not have the keyboard');
    await box.click();
  });

  await app.enter('wrong-sesame');
  await expect(form).toContainText('Sent.');
  await app.enter('open sesame');
  await inspect(app.page, '800-password-checking');
  writeFileSync(join(app.home, 'go'), '');
  await expect(form.getByRole('alert')).toContainText('bash asks again');
  await app.page.keyboard.press('Enter');
  await expect(box).toBeHidden();
  expect(await done()).toMatchObject({ state: 'done', output: expect.stringMatching(/ 11 characters$/) });
  expect(await app.focusedShell()).toBe(pane);
  for (const id of [pane, shell]) expect(await app.shows(id, '$')).not.toContain('sesame');
});

test('the rest of a password typed after its prompt has gone reaches nothing', async ({ app }) => {
  const { pane, shell, run, done } = await asAgent(app);
  await app.shortcut('J');
  await app.focusedShell(pane);
  await run(
    `bash -c 'stty -echo; printf Password:; until [ -e go ] || read -t 1 x; do :; done; stty echo; echo'`,
  );
  await expect(app.page.getByLabel('Password for bash')).toBeFocused();
  await app.page.keyboard.type('open ');
  writeFileSync(join(app.home, 'go'), '');
  await done();
  await expect(app.page.getByRole('alert')).toContainText('no longer waiting');
  await inspect(app.page, '800-password-late');
  await app.enter('sesame');

  expect(await app.focusedShell()).toBe(shell);
  await app.enter('echo af""ter');
  expect(await app.shows(shell, 'after')).not.toMatch(/open|sesame/);
});

test('for sudo the box says what the agent gains, and offers to end it', async ({ app }) => {
  const { shell, run, done } = await asAgent(app);
  // A stand-in: the real sudo asks nothing of root, and no test can know a user's password.
  const script = `#!/bin/sh\n[ "$1" = -k ] && exit\nstty -echo; printf '[sudo] password for user: '; read word; stty echo; echo; "$@"`;
  writeFileSync(join(app.home, 'sudo'), script, { mode: 0o755 });
  await run('PATH=~:$PATH');
  await run('sudo echo installed');
  const form = app.page.getByRole('form', { name: 'Password prompt' });
  await expect(form).toContainText('can use sudo here until that expires');
  await form.getByLabel('End that when this command finishes').click();
  await expect(form.getByRole('checkbox')).toBeChecked();
  await inspect(app.page, '800-password-sudo');
  await form.getByLabel('Password for sudo').fill('secret');
  await form.getByRole('button', { name: 'Send' }).click();
  expect(await done()).toMatchObject({ exit_code: 0 });
  await expect(app.drawn(shell)).toContainText('$ sudo -k');
});

test('the pane says when a draft or a Take over keeps an agent waiting', async ({ app }) => {
  const { pane, shell, run, bar } = await asAgent(app);
  await app.shortcut('J');
  await app.focusedShell(pane);
  await app.page.keyboard.type('echo mine');
  await app.shows(shell, 'echo mine');
  expect(await run('pwd')).toMatchObject({ state: 'draft' });
  await expect(bar).toContainText('Agent is waiting: run or clear your line');
  await inspect(app.page, '800-draft');
  await app.page.keyboard.press('Enter');
  await app.shows(shell, /^mine$/m);
  await expect(bar).not.toContainText('waiting');

  await bar.getByRole('button', { name: 'Take over' }).click();
  await expect(bar).toContainText('You have taken over');
  expect(await run('pwd')).toMatchObject({ state: 'human_in_control' });
  await expect(bar).toContainText('Agent is waiting for you to hand back');
});

test('when the marks are lost, the drawer offers a fresh shell in the same directory', async ({ app }) => {
  const { pane, run } = await asAgent(app);
  await run('cd /usr');
  expect(await run('exec bash --norc')).toMatchObject({ state: 'unintegrated', foreground: 'bash' });
  await app.shortcut('J');
  await app.page.getByRole('button', { name: 'Start a fresh shell' }).waitFor();
  await inspect(app.page, '800-unintegrated');
  await app.page.getByRole('button', { name: 'Start a fresh shell' }).click();
  await expect(app.page.locator('.drawer')).toContainText('fresh shell ──');
  expect(await app.owner.post('ptyshell/run', { agent_block_id: pane, command: 'pwd' })).toMatchObject({
    state: 'done',
    output: '/usr',
  });
});
