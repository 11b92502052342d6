// `tandem mcp`, driven by the protocol's official client.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Locator, Page } from '@playwright/test';
import { type App, PROMPT, ROOT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

async function connectMcp(app: App, where: 'inside' | 'outside') {
  const client = new Client({ name: 'Test agent', version: '1' });
  // Inside a pane it is the command on the pane's PATH, and it is told of no data folder, so it has no other key.
  const server =
    where === 'inside'
      ? {
          command: join(app.dataFolder, 'bin/tandem'),
          args: ['mcp'],
          env: {
            TANDEM_URL: app.owner.origin,
            TANDEM_TOKEN: (await app.agentOf(await app.focusedShell())).credential!,
          },
        }
      : {
          command: process.execPath,
          args: [join(ROOT, 'bin/tandem.js'), 'mcp'],
          env: app.env,
          cwd: '/usr',
        };
  await client.connect(new StdioClientTransport(server));
  const tool = async (name: string, input: Record<string, unknown> = {}): Promise<string> =>
    ((await client.callTool({ name, arguments: input })) as any).content[0].text;
  return { client, tool };
}

/** Each of the buttons can be seen whole, even in a very narrow pane. */
async function expectInReach(page: Page, pane: string, buttons: Locator) {
  const narrow = await page.addStyleTag({ content: `[data-pane="${pane}"] { max-width: 130px }` });
  await expect(buttons.first()).toBeVisible();
  for (const button of await buttons.all()) await expect(button).toBeInViewport({ ratio: 1 });
  await narrow.evaluate((style: Element) => style.remove());
}

test.describe('an agent in a pane', () => {
  const scene = story(async ({ app, later }) => {
    await app.launch();
    const { client, tool } = await connectMcp(app, 'inside');
    later(() => client.close());
    return { app, client, tool };
  });

  test('is offered the built-in tools', async () => {
    const { client } = scene();
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name).join(' ')).toBe(
      'run wait input read screen list_panes commands search open_pane wait_for_pane close_pane start_job wait_for_job read_job write_job stop_job connect',
    );
  });

  test('starts, feeds, waits for and stops a job', async () => {
    const { tool } = scene();
    const [, job] = /^Started job (\S+)\./.exec(
      await tool('start_job', { cmd: 'cat', capture_stdin: true }),
    )!;
    expect(await tool('write_job', { job, text: 'echoed' })).toBe('Written.');
    expect(await tool('wait_for_job', { job, until: 'pattern', pattern: 'echoed' })).toBe(
      'state: matched. The job is running.\n\nechoed',
    );
    expect(await tool('stop_job', { job })).toBe('Stopped.');
    expect(await tool('read_job', { job })).toMatch(/^The job has ended.*\n\nechoed$/);
  });

  test('works through a Python REPL', async () => {
    const { tool } = scene();
    const started = await tool('run', { command: 'python3 -q' });
    expect(started).toMatch(/^Joined the shared bash of the Tandem pane "bash"/);
    expect(started).toMatch(/state: needs_input.*Answer with input.*>>>/s);
    await tool('input', { text: 'print(6 * 7)', keys: ['enter'] });
    expect(await tool('wait', { until: 'done' })).toMatch(/^state: needs_input.*\n42\n>>>/s);
    await tool('input', { keys: ['ctrl+d'] });
    expect(await tool('wait', { until: 'done' })).toMatch(/^state: done, exit_code: 0/);
  });

  test("edits with vim, in that pane's drawer", async () => {
    const { app, tool } = scene();
    expect(await tool('run', { command: 'vim -u NONE -N -n note.txt' })).toMatch(
      /^state: needs_input, foreground: vim/,
    );
    expect(await tool('run', { command: 'pwd' })).toMatch(/^state: busy.*nothing was typed/s);
    await tool('input', { text: 'ithrough MCP', keys: ['escape'] });
    await tool('wait', { until: 'quiet', quiet_ms: 100 });
    await expect.poll(() => tool('screen')).toMatch(/cursor at row 0.*\n\nthrough MCP\n~/s);
    await tool('input', { text: ':wq', keys: ['enter'] });
    expect(await tool('wait', { until: 'done' })).toMatch(/^state: done, exit_code: 0/);
    expect(readFileSync(join(app.home, 'note.txt'), 'utf8')).toBe('through MCP\n');

    await app.shortcut('J');
    await expect(app.page.locator('.drawer')).toContainText('$ vim -u NONE -N -n note.txt');
  });

  test('gets a long output as about 16 KiB, with an offset from which all of it can be read', async () => {
    const { tool } = scene();

    const answer = await tool('run', { command: 'seq 20000' });
    expect(answer.length).toBeLessThan(17 * 1024);
    expect(answer).toMatch(/\n\n1\n2\n.*\n20000$/s);
    const lines: string[] = [];
    for (let page = answer; /for all of it|There is more/.test(page);) {
      page = await tool('read', { since: Number(/since=(\d+)/.exec(page)![1]) });
      expect(page.length).toBeLessThan(17 * 1024);
      lines.push(...page.split('\n').slice(2));
    }
    expect(lines.slice(0, 20_000)).toEqual(Array.from({ length: 20_000 }, (_, index) => String(index + 1)));
  });

  test('is told of a key name that does not exist', async () => {
    const { tool } = scene();
    expect(await tool('input', { keys: ['entre'] })).toContain('"entre" is not a key name');
  });

  test('gets a fresh shell after its own has exited', async () => {
    const { tool } = scene();
    expect(await tool('run', { command: 'exit 3' })).toMatch(/^state: exited, exit_code: 3/);
    expect(await tool('run', { command: 'echo again' })).toMatch(/^This is a fresh bash.*again$/s);
  });
});

test('outside Tandem it opens a visible pane for itself and says so, and another if that is closed', async ({
  app,
}) => {
  const { client, tool } = await connectMcp(app, 'outside');
  try {
    expect(await tool('run', { command: 'pwd' })).toMatch(
      /^This agent was not started in Tandem, so the Tandem pane "Test agent" was opened.*\/usr$/s,
    );
    await app.page.getByLabel('Workspaces').getByRole('button', { name: 'Test agent' }).click();
    await expect(app.panes.locator('.drawer')).toContainText('$ pwd/usr');

    await app.shortcut('W');
    await expect(app.rows).toHaveCount(1);
    expect(await tool('run', { command: 'echo back' })).toMatch(/^This is a fresh bash.*back$/s);
    await expect(app.rows).toHaveCount(2);
  } finally {
    await client.close();
  }
});

test.describe('an agent that works with other panes', () => {
  const scene = story(async ({ app, later }) => {
    await app.launch();
    const { page, owner } = app;
    const repository = join(app.home, 'shop');
    mkdirSync(repository);
    const git = (...args: string[]) =>
      execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
        cwd: repository,
        env: app.env,
        encoding: 'utf8',
      });
    git('init', '-q', '-b', 'main');
    git('commit', '-q', '--allow-empty', '-m', 'Start');
    const own = await app.focusedShell();
    const { client, tool } = await connectMcp(app, 'inside');
    later(() => client.close());
    await owner.patch(`panes/${own}`, { title: 'Lead' });
    const server = (await owner.post('panes', { view: 'term', title: 'server', from: own, edge: 'right' }))
      .block_id;
    const diary = (await owner.post('panes', { view: 'term', title: 'diary' })).block_id;
    await owner.patch(`panes/${diary}`, { private: true });
    await app.shows(server, PROMPT);
    await owner.post(`shells/${server}/keys`, { text: 'python3 -c "print(1 / 0)"\r' });
    await app.shows(server, /ZeroDivisionError.*\n\$$/);

    const card = page.getByRole('region', { name: 'Approval' });
    return { app, page, owner, tool, repository, own, server, diary, card };
  });

  test('is refused when the person denies it', async () => {
    const { app, page, tool, own, card } = scene();
    const refused = tool('list_panes');
    await expect(card).toContainText('Let “Lead” work with the other panes of Home?');
    await expect(app.row(own).getByLabel('needs you')).toBeVisible();
    await expect(app.pane(own).locator('textarea')).toBeFocused();
    await inspect(page, 'approval');
    await expectInReach(page, own, card.getByRole('button'));
    await card.getByRole('button', { name: 'Deny' }).click();
    expect(await refused).toBe('The person has not allowed this agent to work with other panes.');
  });

  test('lists the panes that are not private, once it is allowed', async () => {
    const { app, page, tool, own, card } = scene();
    const listed = tool('list_panes');
    await expect(card.getByRole('button', { name: 'Allow' })).toBeEnabled();
    await app.shortcut('L');
    await expect(card.getByRole('button', { name: 'Allow' })).toBeFocused();
    await page.keyboard.press('Enter');
    expect((await listed).match(/"\w+"/g)).toEqual(['"Lead"', '"server"']);
    await expect(app.pane(own).locator('textarea')).toBeFocused();
  });

  test("reads another pane's crash, and that pane says so", async () => {
    const { app, tool, server } = scene();
    const failed = /id (\d+), by human, exit_code 1: python3/.exec(
      await tool('commands', { pane: 'server' }),
    )!;
    expect(await tool('commands', { pane: 'server', id: Number(failed[1]) })).toContain('ZeroDivisionError');
    expect(await tool('read', { pane: 'server' })).toContain('ZeroDivisionError');
    await expect(app.pane(server).locator('.pane-header')).toContainText(/Lead is reading|Read by Lead/);
  });

  test('cannot drive a pane that it did not open, or find a private one', async () => {
    const { tool, diary } = scene();
    for (const [name, input] of [
      ['input', { text: 'x' }],
      ['run', { command: 'x' }],
      ['close_pane', {}],
    ] as const)
      expect(await tool(name, { pane: 'server', ...input })).toContain('only the panes that it opened');
    for (const pane of ['diary', diary]) expect(await tool('read', { pane })).toMatch(/^No pane is called/);
  });

  test('opens panes in worktrees, and runs commands there', async () => {
    const { tool, repository } = scene();
    for (const title of ['one', 'two'])
      expect(await tool('open_pane', { title, cwd: repository, branch: title })).toContain(
        `worktree on branch ${title}, opened by you`,
      );
    expect(await tool('run', { pane: 'one', command: 'git branch --show-current' })).toMatch(
      /exit_code: 0.*\n\none$/,
    );
  });

  test('waits for two panes at once', async () => {
    const { tool } = scene();
    const waits = Promise.all(['one', 'two'].map((pane) => tool('wait_for_pane', { pane })));
    await tool('input', { pane: 'one', text: 'tandem notify --status failed No luck', keys: ['enter'] });
    await tool('input', {
      pane: 'two',
      text: 'touch work; tandem notify --status done Written',
      keys: ['enter'],
    });
    expect(await waits).toEqual([
      expect.stringMatching(/^status: failed\nNo luck/),
      expect.stringMatching(/^status: done\nWritten/),
    ]);
  });

  test('is named on the panes that it opened', async () => {
    const { app, page, owner, server } = scene();
    const two = (await owner.get('panes')).panes.at(-1)!;
    await owner.post(`panes/${two.block_id}/move`, { target: server, edge: 'bottom' });
    await expect(app.pane(two.block_id).locator('.pane-header')).toContainText('Opened by Lead');
    await inspect(page, 'teamwork');
    await expectInReach(
      page,
      two.block_id,
      app.pane(two.block_id).getByRole('button', { name: /^(Take over|Close)/ }),
    );
  });

  test('closes its panes, and removes only the worktree that holds no work', async () => {
    const { app, owner, tool, server } = scene();
    const opened = (await owner.get('panes')).panes.slice(-2);
    expect(await tool('close_pane', { pane: 'one', remove_worktree: true })).toBe(
      'Closed.\nIts worktree was removed.',
    );
    expect(await tool('close_pane', { pane: 'two', remove_worktree: true })).toContain(
      'Its worktree is kept',
    );
    expect(opened.map(({ worktree }) => existsSync(worktree!.path))).toEqual([false, true]);
    expect((await owner.get('panes')).panes.map(({ title }) => title)).toEqual(['Lead', 'server', 'diary']);
    expect(await app.shows(server, PROMPT)).toMatch(/ZeroDivisionError.*\n\$$/);
  });
});
