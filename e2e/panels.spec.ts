// Panels, as a person opens, moves and uses them.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit, git, makeRepository, write } from '../test/support/repository/repository';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const scene = story(async ({ app, withPuppet }) => {
  const project = makeRepository(join(app.home, 'project'));
  git(project, 'checkout', '-b', 'greeting');
  commit(project, 'src/app.js', 'text\nconst greeting = "Hello";\n');
  write(project, 'page.html', '<h1>Not a heading</h1>\n');
  const opened = join(app.home, 'opened');
  const puppet = await withPuppet({
    'editor.command': ['sh', '-c', 'echo "$0" > ~/opened', '{file}:{line}'],
  });
  const panel = (name: string) => app.panes.getByRole('region', { name, exact: true });
  const button = (name: string) => app.panes.getByRole('button', { name, exact: true });

  await app.launch();
  const shell = await app.focusedShell();
  const terminalPane = (await app.panes.getAttribute('data-pane'))!;
  return { app, puppet, project, opened, shell, terminalPane, panel, button };
});

/** The Git panel's style once it has been dragged in the terminal pane. */
let dropped: string;
/** The agent pane. */
let id: string;
const composer = () => scene().app.pane(id).getByLabel('Message', { exact: true });

test('in a terminal pane, Git follows an edit and the shell keeps the keyboard', async () => {
  const { app, shell, panel } = scene();
  expect(await app.panelsOffered()).not.toContain('Git');
  await app.drawn(shell).evaluate((rows) => rows.setAttribute('data-original', ''));
  await app.enter('cd project');
  await expect(app.panes.locator('.pane-branch')).toBeVisible();
  await app.choose('Show Git Panel');
  await expect(panel('Git')).toContainText(/greeting since main.*1 commit.*const greeting.*untracked/);
  await app.enter('echo "greet()" >> src/app.js');
  await expect(panel('Git').locator('.diff')).toContainText(['greet()']);
});

test("a panel's header drags to all four places", async () => {
  const { app, shell, panel, button } = scene();
  const area = (await app.panes.locator('.panel-area').boundingBox())!;
  const places = {
    left: [0.03, 0.5],
    bottom: [0.5, 0.97],
    right: [0.97, 0.5],
    float: [0.5, 0.25],
  } as const;
  for (const [place, [x, y]] of Object.entries(places)) {
    const point = { x: area.x + x * area.width, y: area.y + y * area.height };
    await button('Move the Git panel').hover();
    await app.page.mouse.down();
    await app.page.mouse.move(point.x, point.y, { steps: 2 });
    await app.page.mouse.up();
    await expect(panel('Git')).toHaveAttribute('data-place', place);
    const box = (await panel('Git').boundingBox())!;
    expect(Math.abs(box.x + box.width / 2 - point.x)).toBeLessThan(box.width / 2);
    expect(Math.abs(box.y + box.height / 2 - point.y)).toBeLessThan(box.height / 2);
  }
  dropped = (await panel('Git').getAttribute('style'))!;
  await expect(app.drawn(shell)).toHaveAttribute('data-original');
  expect(await app.focusedShell()).toBe(shell);
});

test("the editor opens at a diff's line", async () => {
  const { app, project, opened, button } = scene();
  await button('Open in editor at line 2').click();
  await expect
    .poll(() => existsSync(opened) && readFileSync(opened, 'utf8'))
    .toBe(`${project}/src/app.js:2\n`);
  // The editor had a pane of its own.
  await expect.poll(async () => (await app.owner.get('panes')).panes).toHaveLength(1);
  await expect(app.page.locator('.pane')).toHaveCount(1);
});

test('a panel that closes gives the keyboard back', async () => {
  const { app, shell, panel, button } = scene();
  await button('Hide the Git panel').click();
  await expect(panel('Git')).toHaveCount(0);
  expect(await app.focusedShell()).toBe(shell);
});

test('in an agent pane, a panel opens without taking the keyboard', async () => {
  const { app, project, panel } = scene();
  const pane = { view: 'agent', provider: 'puppet', cwd: project, focus: true } as const;
  id = (await app.owner.post('panes', pane)).block_id;
  await expect(composer()).toBeFocused();
  await app.enter('Greet the user');
  await expect(app.row(id).getByLabel('working')).toBeVisible();
  await app.command('Show or Hide Files Panel');
  await expect(panel('Files').getByRole('treeitem')).toHaveText(['src', '.gitignore', 'page.html']);
  await expect(composer()).toBeFocused();
});

test('the arrow keys move a panel to all four places', async () => {
  const { app, panel } = scene();
  await app.shortcut('E');
  for (const [key, place] of Object.entries({
    Up: 'float',
    Down: 'bottom',
    Right: 'right',
    Left: 'left',
  })) {
    await app.press(`Arrow${key}`);
    await expect(panel('Files')).toHaveAttribute('data-place', place);
  }
});

test('the keyboard previews a file and attaches it', async () => {
  const { app, panel } = scene();
  await app.press('Tab', 'Tab', 'Tab', 'ArrowDown', 'ArrowRight');
  await expect(panel('Files').getByRole('treeitem', { name: 'app.js' })).toBeVisible();
  await app.press('p');
  await expect(panel('Files').locator('pre')).toHaveText('<h1>Not a heading</h1>');
  await app.press('Tab', 'Tab', 'Enter');
  await expect(app.pane(id).getByRole('list', { name: 'Attachments' })).toContainText('page.html');
});

test('Escape leaves a panel for the composer', async () => {
  const { app, panel } = scene();
  await panel('Files').getByRole('separator').press('ArrowLeft');
  await app.press('Escape');
  await expect(composer()).toBeFocused();
});

test('a second panel floats from its menu', async () => {
  const { app, panel, button } = scene();
  await app.choose('Show Git Panel');
  await button('Place the Git panel').click();
  await app.page.getByRole('menuitem', { name: 'Float' }).click();
  await panel('Git').getByText('1 commit').click();
  await expect(panel('Git')).toContainText('greet()');
  await inspect(app.page, 'panels', '.pane:not([hidden])');
});

test('a floating panel does not cover an approval', async () => {
  const { app, puppet, button } = scene();
  await button('Move the Git panel').focus();
  await app.press(...Array<string>(9).fill('Shift+ArrowDown'), 'Escape');
  const turn = await puppet.turn();
  turn.ask({ toolCallId: 'push', title: 'git push', kind: 'execute' });
  const approval = app.pane(id).getByRole('region', { name: 'Approval' });
  await expect(approval).toBeVisible();
  // It fails if anything else is on top at the card's middle, where the panel is.
  await approval.hover();
  turn.end();
  await expect(approval).toHaveCount(0);
});

test('a restart keeps the arrangement', async () => {
  const { app, terminalPane, panel } = scene();
  const arrangement = () =>
    app.panes
      .locator('.panel')
      .evaluateAll((all) => all.map((one) => `${one.ariaLabel} ${one.getAttribute('style')}`));
  const before = await arrangement();
  expect(before).toEqual([
    expect.stringMatching(/^Files left: 0%.*width: 35/),
    expect.stringMatching(/^Git/),
  ]);
  await app.end();
  await app.launch();
  await expect.poll(arrangement).toEqual(before);
  await expect(composer()).toBeFocused();
  await app.owner.post(`panes/${terminalPane}/focus`);
  await app.choose('Show Git Panel', app.pane(terminalPane));
  await expect(panel('Git')).toHaveAttribute('style', dropped);
  await app.owner.post(`panes/${id}/focus`);
  await expect(composer()).toBeFocused();
});

test('a narrow pane has one menu of its panels', async () => {
  const { app, panel } = scene();
  await app.shortcut('D');
  await app.focusedShell();
  await app.resizeWindow(1000, 600);
  await app.choose('Hide Git Panel', app.pane(id));
  await expect(panel('Git')).toHaveCount(0);
  await panel('Files').getByRole('treeitem', { name: 'page.html' }).click();
  await expect(app.pane(id)).toHaveAttribute('data-focused');
  await expect(panel('Files').getByRole('tree')).toBeFocused();
});

test('a third panel closes the oldest', async () => {
  const { app } = scene();
  const titles = app.panes.locator('.panel-handle');
  await app.command('Show or Hide Git Panel');
  await expect(titles).toHaveText(['Files', 'Git']);
  await app.owner.post('shell/create', {
    agent_block_id: id,
    cmd: `seq -f '%g ${'word '.repeat(40)}' 200; sleep 600`,
  });
  await app
    .pane(id)
    .getByRole('button', { name: /^running/ })
    .press('Enter');
  await expect(titles).toHaveText(['Git', 'Terminal']);
});

test("a job's output stays at its end when the window shrinks", async () => {
  const { app, panel } = scene();
  const output = panel('Terminal').getByRole('region', { name: 'Output' });
  await expect(output).toContainText('200 word');
  await app.resizeWindow(800, 520);
  await expect
    .poll(() => output.evaluate((view) => view.scrollHeight - view.scrollTop - view.clientHeight))
    .toBeLessThan(2);
});

test('a reopened pane has its panels', async () => {
  const { app, panel } = scene();
  const titles = app.panes.locator('.panel-handle');
  await app.owner.delete(`panes/${id}`);
  await expect(titles).toHaveCount(0);
  await app.command('Reopen Closed Pane');
  await expect(titles).toHaveText(['Git', 'Terminal']);
  await expect(panel('Git')).toHaveAttribute('data-place', 'float');
});
