import { PROMPT } from './support/app';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { startPuppet, type Turn } from './support/puppet';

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

test('a transcript draws untrusted text safely, follows it, pages back, and offers a way out of problems', async ({
  unstarted: app,
}) => {
  const puppet = await startPuppet();
  try {
    app.writeSettings({ 'agents.acp': { puppet: puppet.command } });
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
    await expect(log).toContainText('describe a task');

    let turn = await send('Fix the **total**');
    await test.step('cards', async () => {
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
      await expect(log.locator('[data-kind=user]')).toHaveText('Fix the **total**');
      await expect(log.locator('.diff > [data-change=added]')).toHaveText(/^3\+ +return .* 100;$/);
    });

    await test.step('a selection outlives streaming, and the reply is spoken once it is whole', async () => {
      const cut = REPLY.indexOf('**cents');
      turn.say(REPLY.slice(0, cut));
      await log.getByText('The total is now').dblclick({ position: { x: 5, y: 8 } });
      turn.say(REPLY.slice(cut));
      await expect(log).toContainText('run me');
      expect(await page.evaluate(() => String(getSelection()))).toBe('The');
      expect(spoken).toEqual([]);
      turn.end();
      await expect.poll(() => spoken).toEqual([REPLY]);
    });

    await test.step('untrusted text, links and copying', async () => {
      await expect(log).toContainText('<img src="x" onerror=');
      await expect(log.locator('img')).toHaveCount(0);
      await expect(log.getByRole('link')).toHaveText(['the guide', 'Image: chart']);
      await electron.evaluate((main) => {
        main.shell.openExternal = async (url) => main.clipboard.writeText(`opened ${url}`);
      });
      await log.getByRole('link', { name: 'the guide' }).click({ modifiers: ['ControlOrMeta'] });
      await expect(page.getByRole('tooltip')).toContainText('https://docs.example/money');
      await expect.poll(clipboard).toMatch(/^opened .*docs\.example\/money$/);
      await expect(log.locator('.hljs-keyword').first()).toHaveText('export');
      await log.getByRole('button', { name: 'Copy code' }).click();
      await expect.poll(clipboard).toBe(CODE);
      await log.getByRole('button', { name: 'Copy reply' }).click();
      await expect.poll(clipboard).toBe(REPLY);
      await inspect(page, 'transcript', '.transcript');
      await log.getByRole('button', { name: 'Show all 40 lines' }).click();
      await expect(log).toContainText('ok case 0.');
    });

    await test.step('following and paging', async () => {
      turn = await send('Read everything');
      for (let file = 0; file < 330; file++)
        call(turn, `${file}`, { kind: 'read', title: `Read ${file}.ts` });
      turn.say(`${'>'.repeat(5000)} deep\n\n${'[a]('.repeat(4000)}\n\n${'x'.repeat(200_000)}`);
      call(turn, 'end', { kind: 'read', title: 'Read the end' });
      await expect(log.getByText('Read the end')).toBeInViewport();
      await expect(log.locator('[data-kind=user]')).toHaveCount(0);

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

      // A new page has only the last entries, and must fetch the rest.
      await page.reload();
      await expect(log.getByText('Read the end')).toBeInViewport();
      for (let round = 0; round < 3; round++) {
        const { entry, top } = await log.evaluate((element) => {
          element.scrollTop = 0;
          const first = element.querySelector<HTMLElement>('[data-entry]')!;
          return { entry: first.dataset.entry!, top: first.getBoundingClientRect().top };
        });
        await expect(log.locator(`[data-entry="${Number(entry) - 1}"]`)).toBeAttached();
        const place = async () => (await log.locator(`[data-entry="${entry}"]`).boundingBox())?.y;
        await expect.poll(place).toBeCloseTo(top, -0.5);
        if (round < 2) continue;

        await owner.post(`panes/${terminal}/focus`, {});
        await expect(log).toBeHidden();
        turn.say('Said while hidden.');
        turn.end();
        await expect.poll(async () => (await owner.get(`panes/${id}/conversation`)).working).toBe(false);
        await expect(app.pane(id)).not.toContainText('Said while hidden.');
        await owner.post(`panes/${id}/focus`, {});
        await expect(jump).toBeVisible();
        await expect.poll(place).toBeCloseTo(top, -0.5);
      }
      turn = await send('Once more');
      await expect(log.getByText('Once more')).toBeInViewport();
      await expect(jump).toBeHidden();
    });

    await test.step('problems', async () => {
      turn.crash();
      await log.getByRole('button', { name: 'Retry' }).click();
      // This agent cannot resume.
      await log.getByRole('button', { name: 'Start a new conversation' }).click();
      await puppet.turn();
      await expect(log).toContainText('A new conversation starts here.');
      await expect(log.getByRole('button', { name: 'Retry' })).toHaveCount(0);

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
  } finally {
    puppet.close();
  }
});
