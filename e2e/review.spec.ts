// Three attempts at one task, from the launcher to main: the real Claude Code as a conversation and Codex in its text
// interface, against a scripted model.
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { screenshot } from '../test/support/attachments/images';
import {
  commit,
  everythingIn,
  git,
  IDENTITY,
  makeRepository,
  write,
} from '../test/support/repository/repository';
import { until } from '../test/support/wait';
import { startModel } from './support/agents';
import { ROOT } from './support/app';
import { openPhone, pairPhone } from './support/browser';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const TASK = 'Add a discount';
const CART = `export interface Item {
  name: string;
  price: number;
}

${Array.from({ length: 12 }, (_, index) => `export const SHELF_${index} = 'aisle ${index}';`).join('\n')}

export function total(items: Item[]): number {
  const sum = items.reduce((all, item) => all + item.price, 0);
  return sum;
}
`;
/** What each attempt does. They differ in one line, so the second to land conflicts. */
const ATTEMPT = `case $TANDEM_BRANCH in *-2) rate=0.8 ;; *) rate=0.9; cp ~/logo.png logo.png ;; esac
sed "s|  return sum;|  const rate = $rate;\\\\
  return sum * rate;|" src/cart.ts > cart && mv cart src/cart.ts
echo "Orders get a discount." > NOTES.md`;
const RESOLVE = `git merge main; git checkout --theirs src/cart.ts && git commit -qam 'Merge main'`;
const run = (command: string) => ({ server: 'tandem', tool: 'run', input: { command } });

const scene = story(async ({ app, later, withChromium }) => {
  const shop = makeRepository(join(app.home, 'shop'));
  write(shop, 'src/cart.ts', CART);
  writeFileSync(join(shop, 'logo.png'), screenshot(240, 160));
  writeFileSync(join(app.home, 'logo.png'), screenshot(240, 160, 1));
  write(shop, 'check', 'test -e cart.test.ts || { echo "total has no test"; exit 1; }\n');
  commit(shop, 'tandem.json', '{"checks": {"test": "sh check"}}');
  write(app.home, 'attempt', ATTEMPT);
  write(app.home, '.gitconfig', IDENTITY);
  const model = await startModel(app, shop);
  later(() => model.close());
  write(
    app.home,
    '.claude/settings.json',
    JSON.stringify({ permissions: { defaultMode: 'default', allow: ['mcp__tandem__run'] } }),
  );
  model
    .on(TASK, run('sh ~/attempt'), { text: 'The discount is in.' })
    .on('review comment', { text: 'Noted.' })
    .on('total has no test', run('touch cart.test.ts'), { text: 'It has a test now.' })
    .on('conflicts with main', run(RESOLVE), { text: 'Resolved.' });
  await app.launch();
  await app.focusedShell();

  const worktrees = async () => (await app.owner.get('worktrees')).worktrees;
  const dialog = () => app.page.getByRole('dialog');
  const button = (name: string | RegExp) => dialog().getByRole('button', { name, exact: true });
  const becomes = (id: string, wanted: string) =>
    until(
      async () => (await app.owner.get('panes')).panes.find(({ block_id }) => block_id === id)!.status,
      (status) => status === wanted,
    );
  /** Opens the review of the attempt with this index, from the sidebar. */
  const review = async (index: number) => {
    if (await dialog().isVisible()) await button('Close').click();
    await app.page.locator('.sidebar-review').nth(index).click();
    await expect(dialog().getByRole('listitem').first()).toBeVisible();
  };
  /** How often one of the CLIs has given its model this text, in its latest request. */
  const heard = (format: string, text: string) =>
    (
      model.requests.findLast((request) => request.format === format && !request.aside)?.messages ?? []
    ).filter((message) => message.role === 'user' && message.text.includes(text));
  return { app, shop, worktrees, dialog, button, becomes, review, heard, withChromium };
});

test('the launcher gives one task to two agents, and a comment is not pasted into a question', async () => {
  const { app, shop, worktrees, dialog, becomes } = scene();
  await app.shortcut('I');
  await dialog().getByLabel('Folder', { exact: true }).fill(shop);
  await dialog().getByRole('radio', { name: 'Claude Code' }).check();
  await dialog().getByRole('radio', { name: 'A new git worktree' }).check();
  await dialog().getByRole('radio', { name: 'Conversation' }).check();
  await dialog().getByLabel('Also Codex').check();
  await dialog().getByLabel('First message').fill(TASK);
  await inspect(app.page, 'launcher-attempts');
  await app.press('Enter');
  await expect(dialog()).toBeHidden();
  // Neither has started yet. The second goes on in its text interface, so that both kinds get comments.
  const [, second] = await worktrees();
  await app.owner.post('panes', { view: 'term', provider: 'codex', worktree_id: second!.id, prompt: TASK });
  await app.owner.delete(`panes/${second!.block_ids[0]}`);
  await until(
    () => app.owner.get('approvals'),
    ({ approvals }) => approvals.length > 0,
  ).then(({ approvals }) => app.owner.post(`approvals/${approvals[0]!.id}`, { allow: true }));

  const [claude, codex] = await worktrees();
  await becomes(claude!.block_ids[0]!, 'done');
  const asker = codex!.block_ids[0]!;
  await app.shows(asker, 'Allow the tandem MCP server');
  await becomes(asker, 'needs_input');
  const early = await app.owner.post(`panes/${asker}/comments`, { file: 'check', line: 1, text: 'Early' });
  expect(await app.owner.send('POST', `panes/${asker}/comments/send`)).toMatchObject({
    status: 409,
    body: { error: 'Codex is asking you something. Answer that first.' },
  });
  await app.owner.delete(`panes/${asker}/comments/${early.id}`);
  await app.owner.post(`shells/${asker}/keys`, { text: '\r' });
  await becomes(asker, 'done');
  await app.owner.post('panes', { view: 'term', cwd: shop, worktree: true, task: claude!.effort.task });
});

test('by keyboard alone, two comments reach Claude Code once, after a restart', async () => {
  const { app, dialog, button, review, heard } = scene();
  await app.page.keyboard.press(process.platform === 'darwin' ? 'Meta+Alt+V' : 'Control+Shift+Alt+V');
  await expect(dialog().getByRole('listitem')).toHaveText([/NOTES.md.*added/, /logo.png/, /cart.ts/]);
  await expect(dialog().getByRole('region', { name: 'Changes' })).toContainText('Orders get a discount.');
  await app.press('c');
  await app.page.keyboard.type('Say how much.');
  await app.press('Control+Enter');
  await expect(dialog().getByRole('article')).toContainText('Not sent yet');
  await app.press('v');
  await expect(dialog().getByRole('figure')).toHaveText(['Before 240 × 160', 'After 240 × 160']);
  await expect(dialog()).toContainText('1 of 3 viewed');
  await inspect(app.page, 'review-images');
  await app.press('n');
  await expect(button('17 unchanged lines')).toBeVisible();
  await app.press('j', 'j', 'Shift+J', 'c');
  await app.page.keyboard.type('Name this rate.');
  await app.press('Control+Enter');
  await expect(dialog().getByRole('article', { name: 'Comment on lines 21 to 22' })).toBeVisible();
  await expect(dialog().locator('.diff-code-insert .hljs-keyword').first()).toHaveText('const');
  expect((await dialog().locator('.diff-code-edit').allTextContents()).join('')).toBe(' * rate');
  await inspect(app.page, 'review');
  await app.press('s', 'e');
  await expect(dialog().locator('.diff-split')).toContainText('SHELF_0');
  await inspect(app.page, 'review-split');
  await app.press('s');

  await app.end('SIGKILL');
  await app.launch();
  await review(0);
  await expect(dialog()).toContainText('1 of 3 viewed');
  await button('Send 2 comments to Claude Code').dblclick();
  await expect(button(/^Send/)).toBeHidden();
  const [message, again] = await until(
    () => heard('anthropic', 'Name this rate.'),
    (found) => found.length > 0,
  );
  expect(message!.text).toContain('NOTES.md:1\n```\nOrders get a discount.\n```\nSay how much.');
  expect(message!.text).toContain('src/cart.ts:21-22\n```\n  const rate = 0.9;\n  return sum * rate;\n```');
  expect(again).toBeUndefined();
});

test('a phone comments, and Codex gets both once, but not in its shell or on top of a draft', async () => {
  const { app, worktrees, becomes, heard, withChromium } = scene();
  const id = (await worktrees())[1]!.block_ids[0]!;
  const phone = await openPhone(await withChromium());
  const { url, origin } = await app.owner.post('pairing', { grant: 'type' });
  await pairPhone(phone, url);
  await phone.goto(`${origin}/phone#pane=${id}`);
  await phone.getByRole('button', { name: 'Changes' }).tap();
  await expect(phone.getByRole('list', { name: 'Checks' })).toContainText('not run');
  await inspect(phone, 'phone-review-files');
  await phone.getByRole('button', { name: /cart.ts/ }).tap();
  for (const [code, text] of [
    ['const rate', 'Too generous.'],
    ['sum * rate', 'Round it. See @src/app'],
  ] as const) {
    await phone.locator('.diff-code', { hasText: code }).tap();
    await phone.getByRole('textbox').fill(text);
    await phone.getByRole('button', { name: 'Save' }).tap();
    await expect(phone.getByRole('article').filter({ hasText: text })).toBeVisible();
  }
  await inspect(phone, 'phone-review');

  const send = () => phone.getByRole('button', { name: 'Send 2 comments to Codex' }).tap();
  const press = (text: string) => app.owner.post(`shells/${id}/keys`, { text });
  // The key resumes Codex, and waits for its box.
  await press('x');
  await app.shows(id, 'The discount is in');
  await app.shows(id, '› x');
  await send();
  await expect(phone.getByRole('alert')).toContainText('not at an empty message box');
  await press('\x7f');
  await app.shows(id, 'Ask Codex');
  await send();
  await expect(phone.getByRole('article')).toHaveText([/Sent/, /Sent/]);
  await app.shows(id, 'Noted.');
  await becomes(id, 'done');
  expect(await app.owner.post(`panes/${id}/comments/send`)).toEqual({ sent: 0 });
  expect(heard('openai', 'Round it.')).toEqual([
    {
      role: 'user',
      text: expect.stringContaining('src/cart.ts:21\n```\n  const rate = 0.8;\n```\nToo generous.'),
    },
  ]);
  await phone.context().close();
});

test('a check goes from failed to passed to stale', async () => {
  const { app, worktrees, dialog, button, review, heard } = scene();
  await review(0);
  await button('Land…').click();
  const check = dialog().getByRole('list', { name: 'Checks' });
  await button('Run Checks').click();
  await check.getByRole('button', { name: /failed/ }).click();
  await expect(check).toContainText('total has no test');
  await inspect(app.page, 'land-failed');
  await dialog().getByLabel('Run them after each turn').click();
  await button('Send to Agent').click();
  await expect(check).toContainText('passed');
  expect(heard('anthropic', 'total has no test')).toHaveLength(1);
  expect(heard('anthropic', 'Name this rate.')).toHaveLength(1);
  await expect(app.rows.locator('.row-facts > .status')).toHaveText(['test passed']);

  write((await worktrees())[0]!.path, 'NOTES.md', 'Orders get a tenth off.\n');
  await expect(app.rows.locator('.row-facts > .status')).toHaveText(['test stale']);
  await expect(dialog()).toContainText('0 of 4 viewed');
  await button(/^NOTES.md/).click();
  await expect(dialog().getByRole('article')).toContainText('Sent, and now outdated');
  await dialog().getByLabel('Commit message').fill('Give a tenth off');
  await button('Commit 4 files').click();
  await expect(dialog()).toContainText('Not every check is passing: test (stale).');
});

test('the attempts are compared, and one is squashed past uncommitted work in main', async () => {
  const { app, shop, dialog, button } = scene();
  await button('Close').click();
  await app.panes.getByRole('button', { name: 'Compare' }).click();
  const attempts = dialog().getByRole('list', { name: 'Attempts' }).locator('> li');
  await expect(attempts).toHaveText([/Claude Code.*Cost.*\$.*4 files.*stale/, /Codex.*2 files/, /0 files/]);
  await inspect(app.page, 'comparison');
  await attempts.nth(1).getByRole('button', { name: 'Land…' }).click();
  await dialog().getByLabel('Commit message').fill('Give a fifth off');
  await button('Commit 2 files').click();
  write(shop, 'src/app.js', 'Mine\n');
  await button('Squash Anyway').click();
  await expect(dialog().getByRole('region', { name: 'Landed' })).toContainText('It is in main');
  await expect(button('Discard the 2 Other Attempts…')).toBeVisible();
  await inspect(app.page, 'landed');
  expect(git(shop, 'log', '-1', '--format=%s')).toBe('Give a fifth off');
  expect(git(shop, 'status', '--short')).toBe('M src/app.js');
  await button('Clean Up…').click();
  await button('Close 1 Pane and Remove It').click();
  await until(
    () => git(shop, 'branch', '--list', '*-2'),
    (found) => found === '',
  );
});

test('a conflict changes nothing, and the agent resolves it', async () => {
  const { app, shop, worktrees, dialog, button, review } = scene();
  const before = git(shop, 'rev-parse', 'main');
  write((await worktrees())[0]!.path, 'NOTES.md', 'Orders get a discount.\n');
  git((await worktrees())[0]!.path, 'commit', '-qam', 'Shorten the note');
  await review(0);
  await button('Land…').click();
  await dialog().getByRole('radio', { name: 'Merge' }).check();
  await button(/^Merge /).click();
  await expect(dialog().getByRole('alert')).toHaveText(/conflict with main:src\/cart.ts$/);
  await inspect(app.page, 'land-conflict');
  expect(git(shop, 'rev-parse', 'main')).toBe(before);
  await button('Have the Agent Resolve Them').click();
  await expect(dialog()).toContainText('3 commits into main');
  await button('Merge into main').click();
  await expect(dialog().getByRole('region', { name: 'Landed' })).toBeVisible();
  expect(git(shop, 'show', '--stat', '--format=%s', 'main')).toMatch(/^Merge branch[^]*cart.test.ts/);
  expect(readFileSync(join(shop, 'src/app.js'), 'utf8')).toBe('Mine\n');
});

test('the third is discarded, and restored whole', async () => {
  const { app, shop, worktrees, dialog, button } = scene();
  const { path, branch } = (await worktrees())[1]!;
  commit(path, 'committed');
  write(path, 'src/app.js', 'staged\n');
  git(path, 'add', 'src/app.js');
  for (const name of ['src/app.js', 'untracked', '.env', 'node_modules/cache']) write(path, name, name);
  const before = everythingIn(path);

  await button('Discard the Other Attempt…').click();
  await expect(dialog()).toContainText('Caches are deleted: node_modules/.');
  await inspect(app.page, 'discard');
  await button('Discard the Other Attempt').click();
  await expect.poll(() => existsSync(path)).toBe(false);
  await button('Close').click();
  const tandem = promisify(execFile)(process.execPath, [join(ROOT, 'bin/tandem.js'), 'worktrees'], {
    env: app.env,
    cwd: shop,
  });
  expect((await tandem).stdout).toMatch(new RegExp(`${branch} .*discarded`));
  await app.page.getByRole('button', { name: /\d worktree/ }).click();
  await inspect(app.page, 'discarded');
  await button('Restore').click();
  await expect(dialog().getByRole('list', { name: 'Discarded' })).toBeHidden();
  expect(everythingIn(path)).toEqual(before);
});
