// Conversations with the real Claude Code and Gemini CLI, against a scripted model, through the window.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { Pause, type ScriptStep } from '../test/support/models/script';
import type { App } from './support/app';
import { conversationOf, openConversation } from './support/conversation';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const AWKWARD = `--help STREAM "double" 'single' $HOME \`id\` \\n\nsecond line; 漢字 %s`;
const PASSWORD = 'correct-horse-7-battery';

const PROVIDERS = {
  'Claude Code': { shell: 'Bash', read: 'Read', edit: 'Edit', extra: {}, ran: 'done' },
  'Gemini CLI': {
    shell: 'run_shell_command',
    read: 'read_file',
    edit: 'replace',
    extra: { instruction: 'Fix it' },
    ran: 'unknown',
  },
};

function filesWith(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter(
      (path) => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes(text),
    );
}

async function providerPid(app: App, name: string): Promise<number> {
  return (await app.owner.post('processes')).processes.find((process) => process.name === name)!.pid;
}

async function allowAll({ owner }: App): Promise<void> {
  for (const { id } of (await owner.get('approvals')).approvals)
    await owner.post(`approvals/${id}`, { allow: true });
}

/** Holds the page still while the API allows, so that the click comes second and the card is still there for it. */
async function denyTooLate(app: App, deny: Locator): Promise<void> {
  await expect(deny).toBeEnabled();
  const { id } = (await app.owner.get('approvals')).approvals[0]!;
  const session = await app.page.context().newCDPSession(app.page);
  await session.send('Debugger.enable');
  const paused = new Promise((resolve) => session.once('Debugger.paused', resolve));
  const clicked = deny.evaluate((button: HTMLElement) => {
    // oxlint-disable-next-line no-debugger -- it is what holds the page
    debugger;
    button.click();
  });
  await paused;
  await app.owner.post(`approvals/${id}`, { allow: true });
  await session.detach();
  await clicked;
}

for (const [name, tools] of Object.entries(PROVIDERS)) {
  test.describe(name, () => {
    const scene = story(async ({ app, withModel }) => {
      const { model, project } = await withModel();
      const file_path = join(project, 'sum.js');
      writeFileSync(file_path, 'export const sum = (a, b) => a - b;\n');
      const [streaming, endless, crashing] = [new Pause(), new Pause(), new Pause()];
      const run = (command: string): ScriptStep => ({ tool: tools.shell, input: { command } });
      model
        .on(
          'STREAM',
          { think: 'Weighing it up.' },
          { text: ['The **first** ', 'half.'] },
          { pause: streaming },
          { text: ' The rest.' },
        )
        .on('ALLOW', run('touch allowed && seq 41 42'), { text: 'It ran.' })
        .on('DENY', run('touch denied # \u202e'), { text: 'I will not, then.' })
        .on(
          'EDIT',
          { tool: tools.read, input: { file_path } },
          {
            tool: tools.edit,
            input: { file_path, old_string: 'a - b', new_string: 'a + b', ...tools.extra },
          },
          { text: 'Fixed.' },
        )
        .on('ENDLESS', { text: 'This could take' }, { pause: endless }, { text: ' for ever.' })
        .on('CRASH', { pause: crashing }, { text: 'Back again.' })
        .on('LATER', { text: 'I remember.' });
      await app.launch();
      const pane = await openConversation(app, name, project, AWKWARD);

      return { app, model, project, file_path, streaming, crashing, pane, ...conversationOf(app, pane) };
    });

    test('a reply streams', async () => {
      const { model, streaming, log, status } = scene();
      await expect(log.locator('strong')).toHaveText('first');
      await expect(log).not.toContainText('The rest.');
      await status('working');
      expect(model.requestsWith('STREAM')[0]!.messages.map(({ text }) => text)).toContain(AWKWARD);
      streaming.release();
      await expect(log).toContainText('The rest.');
      await expect(log.locator('[data-kind="thinking"]')).toHaveCount(1);
      await status('done');
    });

    test('a command runs once it is allowed', async () => {
      const { app, pane, log, approval, card, say, status } = scene();
      await say('ALLOW');
      await expect(approval).toContainText('touch allowed && seq 41 42');
      await status('needs_input');
      expect((await app.owner.get('approvals')).approvals).toMatchObject([{ kind: 'tool', block_id: pane }]);
      await approval.getByRole('button', { name: 'Allow', exact: true }).click();
      await expect(card('touch allowed', tools.ran)).toContainText(/41\s+42[^]*/);
      await expect(log).toContainText('It ran.');
    });

    test('an edit shows its diff before and after it is allowed', async () => {
      const { app, file_path, log, approval, card, say } = scene();
      await say('EDIT');
      await expect(approval).toContainText('sum.js');
      await expect(approval.locator('.diff-code-insert')).toContainText('a + b');
      await expect(log.locator('[data-status=running] [aria-expanded=false]')).toContainText('sum.js');
      await inspect(app.page, `conversation-${tools.shell}`);
      await approval.getByRole('button', { name: 'Allow', exact: true }).click();
      await expect(log).toContainText('Fixed.');
      await expect(card('a + b', 'done')).toContainText('a - b');
      expect(readFileSync(file_path, 'utf8')).toContain('a + b');
    });

    test('a command that is denied does not run', async () => {
      const { project, approval, card, say, status } = scene();
      await say('DENY');
      await expect(approval).toContainText('touch denied # \\u{202e}');
      await approval.getByRole('button', { name: 'Deny' }).click();
      await expect(card('touch denied', 'denied')).toBeVisible();
      await status('done');
      expect(['allowed', 'denied'].map((made) => existsSync(join(project, made)))).toEqual([true, false]);
    });

    test('Esc interrupts a turn', async () => {
      const { app, log, say, status } = scene();
      await say('ENDLESS');
      await expect(log).toContainText('This could take');
      await app.page.keyboard.press('Escape');
      await expect(log).toContainText('Interrupted.');
      await status('idle');
    });

    test('a turn is retried after its process is killed', async () => {
      const { app, crashing, log, composer, say, status } = scene();
      await say('CRASH');
      await expect.poll(() => crashing.reached).toBe(true);
      process.kill(await providerPid(app, name), 'SIGKILL');
      await expect(log).toContainText(`${name} was ended by SIGKILL.`);
      await status('failed');
      crashing.release();
      await log.getByRole('button', { name: 'Retry' }).click();
      await expect(log).toContainText('Back again.');
      await status('done');
      await expect(log).not.toHaveAttribute('data-reading');
      await expect(composer).toBeFocused();
    });

    test('the conversation resumes after a restart', async () => {
      const { app, model, pane } = scene();
      const { entries } = await app.owner.get(`panes/${pane}/transcript`);
      await app.end();
      await app.launch();
      const { log, say } = conversationOf(app, pane);
      await expect(log).toContainText('Back again.');
      await say('LATER');
      await expect(log).toContainText('I remember.');
      expect(model.requestsWith('LATER')[0]!.messages.map(({ text }) => text)).toContain(AWKWARD);
      const after = (await app.owner.get(`panes/${pane}/transcript`)).entries;
      expect(after.slice(0, -2)).toEqual(entries);
    });

    /** The pane of a second conversation, whose command asks for a password. */
    let asking: string;
    const passwordBox = () =>
      scene()
        .app.pane(asking)
        .getByLabel(/^Password for/);

    test('an answer that comes second is not used, and the person is told', async () => {
      const { app, model, project, pane } = scene();

      const command =
        'read -s -p "Password: " secret; echo; echo "It has ${#secret} characters"; unset secret';
      model.on(
        'MIGRATE',
        { server: 'tandem', tool: 'run', input: { command } },
        { server: 'tandem', tool: 'wait', input: { until: 'done' } },
        (result) => ({ text: `The shell said: ${/It has \d+ characters/.exec(result)?.[0]}` }),
      );
      await app.owner.delete(`panes/${pane}`);
      asking = await openConversation(app, name, project, 'MIGRATE');
      const { approval } = conversationOf(app, asking);
      await denyTooLate(app, approval.getByRole('button', { name: 'Deny' }));
      await expect(app.page.getByText('Your answer was not used.')).toBeVisible();
    });

    test('a command in the drawer that wants a password gets the keyboard, and needs the person', async () => {
      const { app } = scene();
      const { card, status } = conversationOf(app, asking);

      await expect(passwordBox()).toBeFocused();
      // Only some ask before a tool that changes nothing.
      await expect
        .poll(async () => {
          await allowAll(app);
          return (await app.owner.get(`panes/${asking}/transcript?kind=tool`)).entries.length;
        })
        .toBe(2);
      await status('needs_input');
      const { token } = await app.owner.post(`panes/${asking}/token`);
      expect(execFileSync('ps', ['axww', '-o', 'args='], { encoding: 'utf8' })).not.toContain(token);
      await expect(card('read -s', 'unfinished')).toContainText('Left running');
      await expect(passwordBox()).toBeFocused();
    });

    test('a password typed in the composer is not sent', async () => {
      const { app } = scene();
      const { composer } = conversationOf(app, asking);

      await composer.click();
      await app.enter(PASSWORD);
      await expect(app.pane(asking).locator('.composer')).toContainText('Enter will not send it');
      if (name === 'Claude Code') await inspect(app.page, 'conversation-password', '.composer');
      await app.pane(asking).getByRole('button', { name: 'Go to the prompt' }).click();
      await expect(passwordBox()).toBeFocused();
    });

    test('the password reaches the command, and the keyboard returns to the composer', async () => {
      const { app } = scene();
      const { log, composer } = conversationOf(app, asking);
      await app.page.keyboard.type(PASSWORD);
      await app.page.keyboard.press('Enter');
      await expect
        .poll(async () => {
          await allowAll(app);
          return log.textContent();
        })
        .toContain(`The shell said: It has ${PASSWORD.length} characters`);
      await expect(composer).toBeFocused();
      await expect(composer).toHaveValue(PASSWORD);
    });

    test('the model and the disk get the result, and never the password', async () => {
      const { app, model } = scene();
      await app.end();
      const sent = JSON.stringify(model.requests);
      expect([sent.includes('needs_secret'), sent.includes(PASSWORD)]).toEqual([true, false]);
      expect(filesWith(app.dataFolder, `It has ${PASSWORD.length} characters`)).not.toEqual([]);
      expect([app.dataFolder, app.home].flatMap((folder) => filesWith(folder, PASSWORD))).toEqual([]);
    });
  });
}
