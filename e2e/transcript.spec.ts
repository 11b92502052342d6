import { PROMPT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import type { Turn } from './support/puppet';
import { story } from './support/story';

const CODE =
  'export function total(items: Item[]): number {\n  // In cents.\n  return sum(items, "price") * 100;\n}';
const REPLY = `## What changed

The total is now in **cents**, as \`checkout\` expects. See [the guide](https://bank.example@docs.example/money).

\`\`\`ts
${CODE}
\`\`\`

| Case | Before | After |
|---|--:|--:|
| Empty cart | 0 | 0 |
| One item | 1.5 | 150 |

- [x] Fix the total
- [ ] Round the tax

<img src="x" onerror="document.title = 'owned'"> ![chart](http://127.0.0.1:1/chart.png) [run me](javascript:alert(1))`;

const text = (words: string) => ({ type: 'text', text: words });

function call(turn: Turn, toolCallId: string, fields: object, output?: string) {
  const content = output && [{ type: 'content', content: text(output) }];
  turn.update({ sessionUpdate: 'tool_call', toolCallId, status: 'completed', content, ...fields });
}

const scene = story(async ({ app, withPuppet }) => {
  const puppet = await withPuppet();
  await app.launch();
  const { page, owner, electron } = app;
  const terminal = await app.focusedShell();
  const { block_id: id } = await owner.post('panes', { view: 'agent', provider: 'puppet', focus: true });
  const log = page.getByRole('log', { name: 'Conversation' });
  const jump = page.getByRole('button', { name: 'Jump to latest' });
  const clipboard = () => electron.evaluate((main) => main.clipboard.readText());
  const send = async (message: string) => {
    await owner.post(`panes/${id}/messages`, { text: message });
    return puppet.turn();
  };
  const spoken: string[] = [];
  await page.exposeFunction('speak', (words: string) => spoken.push(words));
  await page.evaluate('Element.prototype.ariaNotify = (words) => speak(words); undefined');
  return { app, page, owner, electron, puppet, terminal, id, log, jump, clipboard, send, spoken };
});

/** The agent's latest turn. */
let turn: Turn;

/** Scrolls to the top and waits for the entries before it. Gives a check that the view has not moved since. */
async function pageBack() {
  const { log } = scene();
  const { entry, top } = await log.evaluate((element) => {
    element.scrollTop = 0;
    const first = element.querySelector<HTMLElement>('[data-entry]')!;
    return { entry: first.dataset.entry!, top: first.getBoundingClientRect().top };
  });
  await expect(log.locator(`[data-entry="${Number(entry) - 1}"]`)).toBeAttached();
  const place = async () => (await log.locator(`[data-entry="${entry}"]`).boundingBox())?.y;
  return () => expect.poll(place).toBeCloseTo(top, -0.5);
}

test('an empty transcript says how to begin', async () => {
  await expect(scene().log).toContainText('describe a task');
});

test('a message is shown as it was typed, and an edit as a diff', async () => {
  const { app, log, send } = scene();
  turn = await send('Fix the **total**');
  turn.update({ sessionUpdate: 'agent_thought_chunk', content: text('Perhaps it is in dollars.') });
  const entries = ['completed', 'in_progress', 'pending'].map((status, index) => ({
    content: ['Find the fault', 'Fix the total', 'Run the tests'][index],
    status,
    priority: 'medium',
  }));
  turn.update({ sessionUpdate: 'plan', entries });
  call(turn, 'read', { kind: 'read', title: 'Read cart.ts' }, CODE);
  const diff = {
    type: 'diff',
    path: `${app.home}/cart.ts`,
    oldText: CODE.replace(' * 100', ''),
    newText: CODE,
  };
  call(turn, 'edit', { kind: 'edit', title: 'Edit cart.ts', content: [diff] });
  await expect(log.locator('[data-kind=user]')).toHaveText('Fix the **total**');
  await expect(log.locator('.diff-line:has(.diff-code-insert)')).toHaveText(/^3 +return .* 100;$/);
});

test("a command's card waits for its approval, runs, and shows the end of its output", async () => {
  const { page, log } = scene();
  const command = { kind: 'execute', title: 'npm test', rawInput: { command: 'npm test' } };
  call(turn, 'test', { ...command, status: 'pending' });
  turn.ask({ toolCallId: 'test', ...command });
  await expect(log.locator('[data-status=running]')).toContainText('Waiting');
  await expect(log).not.toContainText('Working');
  await page.getByRole('button', { name: /^Allow/ }).click();
  await expect(log.locator('[data-status=running]')).toContainText('Running');
  const output = Array.from({ length: 40 }, (_, line) => `\x1b[32mok\x1b[0m case ${line}.`).join('\n');
  call(turn, 'test', { sessionUpdate: 'tool_call_update' }, output);
  await expect(log).toContainText('ok case 39.');
  await expect(log).not.toContainText(/ok case 0\.|dollars/);
});

test('a selection outlives streaming', async () => {
  const { page, log } = scene();
  const cut = REPLY.indexOf('**cents');
  turn.say(REPLY.slice(0, cut));
  await log.getByText('The total is now').dblclick({ position: { x: 5, y: 8 } });
  turn.say(REPLY.slice(cut));
  await expect(log).toContainText('run me');
  expect(await page.evaluate(() => String(getSelection()))).toBe('The');
});

test('a reply is spoken once it is whole', async () => {
  const { spoken } = scene();
  expect(spoken).toEqual([]);
  turn.end();
  await expect.poll(() => spoken).toEqual([REPLY]);
});

test("a reply's HTML, images and scripts are not live", async () => {
  const { log } = scene();
  await expect(log).toContainText('<img src="x" onerror=');
  await expect(log.locator('img')).toHaveCount(0);
  await expect(log.getByRole('link')).toHaveText(['the guide', 'Image: chart']);
});

test('a link shows its real host, and opens outside', async () => {
  const { page, electron, log, clipboard } = scene();
  await electron.evaluate((main) => {
    main.shell.openExternal = async (url) => main.clipboard.writeText(`opened ${url}`);
  });
  await log.getByRole('link', { name: 'the guide' }).click({ modifiers: ['ControlOrMeta'] });
  await expect(page.getByRole('tooltip')).toContainText('https://docs.example/money');
  await expect.poll(clipboard).toMatch(/^opened .*docs\.example\/money$/);
});

test('code is highlighted, and it and the reply can be copied', async () => {
  const { log, clipboard } = scene();
  await expect(log.locator('.hljs-keyword').first()).toHaveText('export');
  await log.getByRole('button', { name: 'Copy code' }).click();
  await expect.poll(clipboard).toBe(CODE);
  await log.getByRole('button', { name: 'Copy reply' }).click();
  await expect.poll(clipboard).toBe(REPLY);
});

test('a long output unfolds', async () => {
  const { page, log } = scene();
  await inspect(page, 'transcript', '.transcript');
  await log.getByRole('button', { name: 'Show all 40 lines' }).click();
  await expect(log).toContainText('ok case 0.');
});

test('the view follows a flood of entries, and drops the oldest', async () => {
  const { log, send } = scene();
  turn = await send('Read everything');
  for (let file = 0; file < 330; file++) call(turn, `${file}`, { kind: 'read', title: `Read ${file}.ts` });
  turn.say(`${'>'.repeat(5000)} deep\n\n${'[a]('.repeat(4000)}\n\n${'x'.repeat(200_000)}`);
  call(turn, 'end', { kind: 'read', title: 'Read the end' });
  await expect(log.getByText('Read the end')).toBeInViewport();
  await expect(log.locator('[data-kind=user]')).toHaveCount(0);
});

test('Home pages back to the start, and a button jumps to the latest', async () => {
  const { log, jump } = scene();
  const pageUpTo = (words: string) =>
    expect
      .poll(
        async () => {
          await log.press('Home');
          return log.textContent();
        },
        { intervals: [100] },
      )
      .toContain(words);
  await pageUpTo('ok case 0.');
  await jump.click();
  await expect(log.getByText('Read the end')).toBeInViewport();
});

test('a new page fetches earlier entries without moving the view', async () => {
  const { page, log } = scene();

  await page.reload();
  await expect(log.getByText('Read the end')).toBeInViewport();
  for (let round = 0; round < 2; round++) {
    const expectUnmoved = await pageBack();
    await expectUnmoved();
  }
});

test('a hidden transcript draws nothing, and comes back where it was', async () => {
  const { app, owner, terminal, id, log, jump } = scene();
  const expectUnmoved = await pageBack();
  await expectUnmoved();
  await owner.post(`panes/${terminal}/focus`, {});
  await expect(log).toBeHidden();
  turn.say('Said while hidden.');
  turn.end();
  await expect.poll(async () => (await owner.get(`panes/${id}/conversation`)).working).toBe(false);
  await expect(app.pane(id)).not.toContainText('Said while hidden.');
  await owner.post(`panes/${id}/focus`, {});
  await expect(jump).toBeVisible();
  await expectUnmoved();
});

test('sending a message goes back to the latest', async () => {
  const { log, jump, send } = scene();
  turn = await send('Once more');
  await expect(log.getByText('Once more')).toBeInViewport();
  await expect(jump).toBeHidden();
});

test('after a crash, an agent that cannot resume starts a new conversation', async () => {
  const { puppet, log } = scene();
  turn.crash();
  await log.getByRole('button', { name: 'Retry' }).click();
  // This agent cannot resume.
  await log.getByRole('button', { name: 'Start a new conversation' }).click();
  await puppet.turn();
  await expect(log).toContainText('A new conversation starts here.');
  await expect(log.getByRole('button', { name: 'Retry' })).toHaveCount(0);
});

test("a missing provider's install command is typed in the drawer, but not over unfinished text", async () => {
  const { app, page, owner, log } = scene();
  const { block_id: missing } = await owner.post('panes', {
    view: 'agent',
    provider: 'gemini',
    focus: true,
  });
  const type = log.getByRole('button', { name: 'Type it in the drawer' });
  await expect(type).toBeVisible();
  const { shell_id } = await owner.post(`panes/${missing}/drawer`, {});
  await app.shows(shell_id, PROMPT);
  await type.click();
  await app.shows(shell_id, /^\$ npm install \S+ \S+gemini-cli$/);
  await expect(app.pane(missing).locator('.drawer textarea')).toBeFocused();
  await type.click();
  await expect(page.getByText('there is unfinished text at its prompt')).toBeVisible();
});
