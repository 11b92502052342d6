// From `tandem .` to three agents at work, with the real Claude Code against a scripted model.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { isAlive } from '../test/support/children';
import { commit, git, write } from '../test/support/repository/repository';
import { until } from '../test/support/wait';
import { startModel } from './support/agents';
import { ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { makeShop } from './support/shop';
import { story } from './support/story';

const TASKS = {
  'add-discount-codes': 'Add discount codes',
  'add-sales-tax': 'Add sales tax',
  'add-a-health-check': 'Add a health check',
};

const scene = story(async ({ app, later }) => {
  const shop = makeShop(app.home);
  const model = await startModel(app, shop);
  later(() => model.close());
  const allow = ['Bash(node test.js)', 'mcp__tandem__list_services'];
  write(
    app.home,
    '.claude/settings.json',
    JSON.stringify({ permissions: { defaultMode: 'default', allow } }),
  );
  for (const task of Object.values(TASKS))
    model.on(
      task,
      { tool: 'Bash', input: { command: 'node test.js' } },
      { server: 'tandem', tool: 'list_services', input: {} },
      { text: 'The tests pass, and the server is up.' },
    );
  await app.launch();
  await app.focusedShell();
  const tandem = async (...args: string[]) =>
    (
      await promisify(execFile)(process.execPath, [join(ROOT, 'bin/tandem.js'), ...args], {
        env: app.env,
        cwd: shop,
      })
    ).stdout;
  const worktrees = async () => (await app.owner.get('worktrees')).worktrees;
  return { app, model, shop, tandem, worktrees };
});

test('tandem . opens the folder, and the project file that it offers is written once it has been seen', async () => {
  const { app, shop, tandem } = scene();
  expect(await tandem('.')).toContain('It has no tandem.json');
  await app.page.getByRole('button', { name: 'See a draft' }).click();
  const dialog = app.page.getByRole('dialog');
  await expect(dialog.getByLabel('tandem.json')).toHaveValue(/"setup": "npm ci"[^]*"web": "npm run dev"/);
  await expect(dialog.getByLabel('.worktreeinclude')).toHaveValue(/^\/\.env$/m);
  expect(existsSync(join(shop, 'tandem.json'))).toBe(false);
  await inspect(app.page, 'project-draft');
  await dialog.getByRole('button', { name: 'Write' }).click();
  await expect(app.page.getByText('With no tandem.json')).toBeHidden();
  expect(git(shop, 'status', '--short')).toBe('?? .worktreeinclude\n?? tandem.json');
  commit(shop, 'README.md');
});

test('three tasks and one approval give three agents whose first tests pass, and three servers', async () => {
  const { app, model, worktrees } = scene();
  const { page } = app;
  const dialog = page.getByRole('dialog');
  for (const [index, task] of Object.values(TASKS).entries()) {
    await app.shortcut('I');
    await dialog.getByRole('radio', { name: 'Claude Code' }).check();
    await dialog.getByRole('radio', { name: 'A new git worktree' }).check();
    await dialog.getByRole('radio', { name: index === 1 ? 'Text interface' : 'Conversation' }).check();
    await expect(dialog.getByLabel('Start from').locator('option:checked')).toHaveText('main');
    await dialog.getByLabel('First message').fill(task);
    if (index === 2) await inspect(page, 'launcher-worktree');
    await page.keyboard.press('Enter');
    await expect(dialog).toBeHidden();
  }
  await page.getByRole('button', { name: 'Show the Question' }).click();
  const approval = app.panes.getByRole('region', { name: 'Approval' });
  await expect(approval).toContainText('setup: npm ci');
  await inspect(page, 'project-approval');
  expect(model.requests).toEqual([]);
  await approval.getByRole('button', { name: 'Allow' }).click();

  const all = await until(worktrees, (found) => found.every(({ listening }) => listening.length > 0));
  const answers = await Promise.all(
    all.map(async ({ port }) => (await fetch(`http://127.0.0.1:${port}/`)).text()),
  );
  expect(answers).toEqual(Object.keys(TASKS).map((name) => `tandem/${name} 3 EUR`));
  for (const [index, task] of Object.values(TASKS).entries()) {
    const results = () =>
      (model.requestsWith(task).at(-1)?.messages ?? []).filter(({ role }) => role === 'result');
    const [tests, services] = await until(results, (found) => found.length === 2);
    expect(tests!.text).toContain(`Passed with 3 EUR for port ${all[index]!.port}`);
    expect(services!.text).toContain(`web (npm run dev): running, at http://localhost:${all[index]!.port}`);
    expect(JSON.stringify(model.requestsWith(task).at(-1)!.body)).toContain('Tandem runs its services');
  }
  expect((await app.owner.get('approvals')).approvals).toEqual([]);
});

test('a service is read and stopped in its pane, and from the command', async () => {
  const { app, tandem, worktrees } = scene();
  const { port } = (await worktrees())[0]!;
  const services = app.panes.getByRole('region', { name: 'Services' });
  await expect(services.getByRole('link')).toHaveAttribute('href', `http://localhost:${port}/`);
  await services.getByRole('button', { name: 'npm run dev' }).click();
  await expect(services.getByRole('region', { name: 'Output' })).toContainText(`Listening on ${port}`);
  await inspect(app.page, 'services');
  await services.getByRole('button', { name: 'Stop web' }).click();
  await expect(services.getByRole('link')).toHaveCount(0);
  expect(await tandem('service', '-w', 'add-discount-codes')).toMatch(/web +stopped/);
});

test('after kill -9 during a set-up, its process is ended, and Start Anyway delivers the message', async () => {
  const { app, model, shop, worktrees } = scene();
  for (const { block_ids } of (await worktrees()).slice(1)) await app.owner.delete(`panes/${block_ids[0]}`);
  commit(shop, 'tandem.json', '{"setup": "echo Fetching; echo $$ > ~/pid; exec sleep 600"}');
  model.on('Fix the cart', { text: 'On it.' });
  await app.owner.post('panes', {
    view: 'agent',
    provider: 'claude',
    prompt: 'Fix the cart',
    cwd: shop,
    worktree: true,
    focus: true,
  });
  await app.panes.getByRole('button', { name: 'Allow' }).click();
  const setUp = () => app.panes.getByRole('region', { name: 'Set-up' });
  await expect(setUp().getByRole('region', { name: 'Output' })).toContainText(/^Fetching$/m, {
    useInnerText: true,
  });
  await inspect(app.page, 'setting-up');
  const pid = Number(readFileSync(join(app.home, 'pid'), 'utf8'));

  await app.end('SIGKILL');
  await app.launch();
  await expect(setUp().getByRole('alert')).toHaveText('Tandem stopped before the set-up had finished.');
  await expect(setUp().getByRole('region', { name: 'Output' })).toContainText('Fetching');
  await until(
    () => isAlive(pid),
    (alive) => !alive,
  );
  await inspect(app.page, 'set-up-failed');
  expect(model.requestsWith('Fix the cart')).toEqual([]);
  await setUp().getByRole('button', { name: 'Start Anyway' }).click();
  await expect(app.panes.getByRole('log')).toContainText('On it.');
  expect(model.requestsWith('Fix the cart')).toHaveLength(1);
});

test('worktrees outlast their panes, and can be opened, given an agent or removed', async () => {
  const { app, shop, worktrees } = scene();
  const dialog = app.page.getByRole('dialog');
  const row = (name: string) => dialog.getByRole('listitem', { name: `tandem/${name}` });
  const list = () => app.page.getByRole('button', { name: '4 worktrees' }).click();
  await list();
  await row('add-sales-tax').getByRole('button', { name: 'New Agent Here' }).click();
  await expect(dialog).toContainText('tandem/add-sales-tax');
  await app.press('Escape');
  await list();
  await row('add-sales-tax').getByRole('button', { name: 'Open' }).click();
  await app.focusedShell();
  await until(worktrees, (found) => found[1]!.listening.length > 0);

  await app.enter(`tandem ${shop}`);
  await expect(app.panes.getByRole('region', { name: 'Approval' })).toContainText(
    `open ${shop} as a workspace`,
  );
  await app.panes.getByRole('button', { name: 'Deny' }).click();

  await list();
  await row('add-a-health-check').getByRole('button', { name: 'Remove…' }).click();
  await expect(row('add-a-health-check').getByRole('button', { name: 'Keep' })).toBeVisible();
  await inspect(app.page, 'worktrees');
  await row('add-a-health-check').getByRole('button', { name: 'Remove It and Its Branch' }).click();
  await expect(dialog.getByRole('listitem')).toHaveCount(3);
  expect(git(shop, 'branch', '--list', '*health*')).toBe('');
});
