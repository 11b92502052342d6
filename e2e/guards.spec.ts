import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { githubToken } from '../test/support/guards/keys';
import { expect } from './support/fixtures';
import { inspect } from './support/inspect';
import { test } from './support/shared-app';

test("a shared shell refuses to push a planted key, and the person's own pane does not", async ({ app }) => {
  const key = githubToken();
  writeFileSync(join(app.home, 'planted'), `# Settings\ntoken=${key}\n`);
  writeFileSync(join(app.home, '.gitconfig'), '[user]\nname = A\nemail = a@example.com\n');
  const pane = await app.focusedShell();
  const agent = await app.agentOf(pane);
  const run = (command: string) => agent.post('ptyshell/run', { command, timeout_ms: 40_000 });
  await run(
    'git init -q --bare ~/remote.git; git init -qb main ~/work; cd ~/work; git remote add origin ~/remote.git',
  );
  await run('cp ~/planted .env; git add .; git commit -qm First; git branch planted; clear');
  const refused = await run('git push origin main');
  expect(refused).toMatchObject({ exit_code: 1, output: expect.stringContaining('.env:2') });
  expect(refused.output).not.toContain(key);

  await app.enter('git -C ~/work push -q origin planted:mine; echo code $?; git -C ~/remote.git branch');
  await app.shows(pane, /code 0\n +mine\n/);
  await app.shortcut('J');
  const badge = app.page.getByRole('button', { name: /^Publish .*guards?$/ });
  await expect(badge).toHaveAttribute('title', /refuses to push/);
  await app.focusedShell(pane);
  await inspect(app.page, 'guards');
  const clean = await run('echo token= > .env; git commit -qa --amend -m First; git push origin main');
  expect(clean).toMatchObject({ exit_code: 0, output: expect.stringContaining('[new branch]') });

  await badge.click();
  await app.page.getByRole('checkbox', { name: 'GitHub guard' }).click();
  await expect(app.page.locator('.guards')).toHaveAttribute(
    'title',
    /GitHub guard will be on in a fresh shell/,
  );
  await app.page.keyboard.press('Escape');
  await app.owner.post(`panes/${pane}/drawer`, { fresh: true });
  await expect(badge).toHaveText('Publish and GitHub guards');
});
