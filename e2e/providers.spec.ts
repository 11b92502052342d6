// The conformance suite: one story, which every provider's real CLI goes through as a conversation, against a scripted
// model and `tandem serve`.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KnownProvider } from '../src/shared/providers';
import { Talk } from '../test/support/agents/talk';
import { TOOLS } from '../test/support/agents/tools';
import { Pause } from '../test/support/models/script';
import { until } from '../test/support/wait';
import { serve } from './support/agents';
import { PROMPT } from './support/app';
import { expect, test } from './support/fixtures';
import { story } from './support/story';

const AWKWARD = `--help STREAM "double" 'single' $HOME \`id\` \\n\nsecond line; 漢字 %s`;
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

for (const provider of KnownProvider.options) {
  const tools = TOOLS[provider];
  const [[firstModel, firstSent], [secondModel, secondSent]] = tools.models as [string[], string[]];

  test.describe(tools.name, () => {
    const scene = story(async ({ app, withModel }) => {
      const { model, project } = await withModel();
      writeFileSync(
        join(app.home, '.bash_profile'),
        'export GH_TOKEN=the-persons-own CLAUDE_CODE_ENABLE_TODO_TOOLS=1\n',
        { flag: 'a' },
      );
      app.writeSettings({ 'guards.github': true });
      await serve(app);
      // Tandem itself must start OpenCode in the mode that asks.
      const mode = provider === 'opencode' ? undefined : 'default';
      const fields = { view: 'agent', provider, cwd: project, mode, model: firstModel } as const;
      const talk = new Talk(app, (await app.owner.post('panes', fields)).block_id);
      const lastRequest = () => model.requests.findLast(({ aside }) => !aside)!;
      return {
        app,
        model,
        project,
        talk,
        lastRequest,
        /** The person's messages that the model was last sent, of those that have this text. */
        heard: (text: string) =>
          lastRequest().messages.filter((each) => each.role === 'user' && each.text.includes(text)),
        modelSent: () => `${lastRequest().body.model} ${lastRequest().path}`,
        /** The turn's entries once it has ended, without the provider's own remarks. */
        ends: async (status: string) =>
          (await talk.ends(status)).filter(({ kind, problem }) => kind !== 'notice' || problem),
      };
    });

    test('it streams its thoughts and its reply', async () => {
      const { model, talk, heard, ends } = scene();
      const pause = new Pause();
      model.on(
        'STREAM',
        { think: 'Weighing it up.' },
        { text: ['The first ', 'half.'] },
        { pause },
        { text: 'The rest.' },
      );
      await talk.send(AWKWARD);
      await talk.entry(({ text }) => text === 'The first half.');
      expect((await talk.state()).working).toBe(true);
      pause.release();
      const [thought, ...reply] = await ends('done');
      expect(thought).toMatchObject({ kind: 'thinking', text: expect.stringContaining('Weighing it up.') });
      expect(reply.map(({ text }) => text).join('')).toMatch(/^The first half\.\s*The rest\.$/);
      expect(heard(AWKWARD)).toHaveLength(1);
    });

    test('it is in the mode and the model that it was launched with, and says how full its context is', async () => {
      const { talk, modelSent } = scene();
      expect(modelSent()).toContain(firstSent);
      const { mode, modes, context } = await talk.state();
      expect([mode, modes.map(({ id }) => id)]).toEqual(['default', expect.arrayContaining(['default'])]);
      expect(context!.used).toBeGreaterThan(0);
      expect(context!.size).toBeGreaterThan(100_000);
    });

    test('a command runs once it is allowed, under the guards, and its card has its result', async () => {
      const { model, project, talk, ends } = scene();
      const command = 'touch allowed; echo "token ${GH_TOKEN:-none}"; exit 3';
      model.on('ALLOW', tools.command(command), { text: 'It ran.' });
      await talk.send('ALLOW');
      expect(await talk.approval()).toMatchObject({ kind: 'tool', detail: expect.stringContaining(command) });
      expect(existsSync(join(project, 'allowed'))).toBe(false);
      await talk.answer({ allow: true });
      const [card, reply] = await ends('done');
      const result = tools.hidesExitCodes ? { status: 'unknown' } : { status: 'failed', exit_code: 3 };
      expect(card!.tool).toMatchObject({
        kind: 'command',
        command,
        output: expect.stringContaining('token '),
        ...result,
      });
      expect(card!.tool!.output).not.toContain('the-persons-own');
      expect([reply!.text, existsSync(join(project, 'allowed'))]).toEqual(['It ran.', true]);
    });

    test('a command that is denied does not run, and the model is told the reason', async () => {
      const { model, project, talk, lastRequest, heard, ends } = scene();
      model
        .on('DENY', tools.command('touch denied'), { text: 'I will not.' })
        .on('Use the other one', { text: 'I will not.' });
      await talk.send('DENY');
      await talk.answer({ allow: false, answer: 'Use the other one' });
      expect((await ends('done'))[0]!.tool).toMatchObject({ status: 'denied', output: 'Use the other one' });
      expect(JSON.stringify(lastRequest().messages)).toContain('They said: Use the other one');
      expect([heard('DENY').length, existsSync(join(project, 'denied'))]).toEqual([1, false]);
    });

    test('an edit shows its diff before and after it is allowed', async () => {
      const { model, project, talk, ends } = scene();
      const file = join(project, 'note.txt');
      writeFileSync(file, 'one\n');
      model.on('EDIT', ...tools.edit(file), { text: 'Changed.' });
      await talk.send('EDIT');
      const { summary, detail } = await talk.answer({ allow: true });
      expect([summary, detail]).toEqual([
        expect.stringContaining('note.txt'),
        expect.stringMatching(/-one\n[^]*\+two/),
      ]);
      expect((await ends('done')).at(-2)!.tool).toMatchObject({
        kind: 'edit',
        status: 'done',
        diffs: [{ path: 'note.txt', unified: expect.stringMatching(/^@@.*\n-one\n[^]*\+two/) }],
      });
      expect(readFileSync(file, 'utf8')).toBe('two\n');
    });

    if (tools.plan)
      test('its plan is one card', async () => {
        const { model, talk, ends } = scene();
        model.on('PLAN', ...tools.plan!, { text: 'Planned.' });
        await talk.send('PLAN');
        expect(await ends('done')).toMatchObject([
          { tool: { kind: 'plan', plan: [{ text: 'Look', status: 'pending' }] } },
          { text: 'Planned.' },
        ]);
      });

    test('it runs a command in the shared shell', async () => {
      const { model, talk, ends } = scene();
      const command = 'echo "in $TANDEM_PANE"; (exit 4)';
      model.on('SHARE', { server: 'tandem', tool: 'run', input: { command } }, { text: 'Shared.' });
      await talk.send('SHARE');
      expect(await talk.answer({ allow: true })).toMatchObject({
        summary: expect.stringContaining('in the shared shell'),
        detail: expect.stringContaining(command),
      });
      expect((await ends('done'))[0]!.tool).toMatchObject({
        command,
        shared: true,
        exit_code: 4,
        output: `in ${talk.pane}`,
      });
    });

    test('the next message tells it what the person has run there', async () => {
      const { app, model, talk, heard, ends } = scene();
      const { shell_id } = await app.owner.post(`panes/${talk.pane}/drawer`);
      await app.shows(shell_id, PROMPT);
      await app.owner.post(`shells/${shell_id}/keys`, { text: 'ls missing\r' });
      await until(
        () => talk.state(),
        ({ untold_commands: [one] }) => one?.exit_code,
      );
      model.on('MENTION', { text: 'Seen.' });
      await talk.send('MENTION');
      await ends('done');
      expect(heard('MENTION')[0]!.text).toContain(
        'The person ran "ls missing" in the shared shell: exit code 2.',
      );
    });

    test('the model is shown a picture', async () => {
      const { app, model, talk, lastRequest, ends } = scene();
      const picture = await app.upload('dot.png', Buffer.from(PIXEL, 'base64'));
      model.on('PICTURE', { text: 'A dot.' });
      await talk.post('messages', { text: 'PICTURE', attachments: [picture] });
      expect(await ends('done')).toMatchObject([{ text: 'A dot.' }]);
      expect(JSON.stringify(lastRequest().body)).toContain(PIXEL.slice(0, 32));
    });

    test('a turn is interrupted in its reply, and at a question', async () => {
      const { model, project, talk, ends } = scene();
      model
        .on('ENDLESS', { text: 'This could take' }, { pause: new Pause() })
        .on('HESITATE', tools.command('touch never'));
      await talk.send('ENDLESS');
      await talk.entry(({ text }) => text === 'This could take');
      await talk.post('interrupt');
      await ends('idle');
      await talk.send('HESITATE');
      await talk.approval();
      await talk.post('interrupt');
      expect(await ends('idle')).toMatchObject([{ tool: { status: 'interrupted' } }]);
      expect([
        (await scene().app.owner.get('approvals')).approvals,
        existsSync(join(project, 'never')),
      ]).toEqual([[], false]);
    });

    test("the model's failure is explained, and after Retry the model has the message once", async () => {
      const { model, talk, heard, ends } = scene();
      model.on('BREAK', { fail: 400, message: 'The model is unwell.' });
      await talk.send('BREAK');
      expect(await ends('failed')).toMatchObject([
        { text: expect.stringContaining('The model is unwell.'), problem: { retry: true } },
      ]);
      model.on('BREAK', { text: 'Better.' });
      await talk.post('retry');
      expect((await ends('done')).at(-1)!.text).toBe('Better.');
      expect(heard('BREAK')).toHaveLength(1);
    });

    test('the model is switched', async () => {
      const { app, model, talk, modelSent, ends } = scene();
      await app.owner.patch(`panes/${talk.pane}/conversation`, { model: secondModel });
      model.on('SWITCH', { text: 'Switched.' });
      await talk.send('SWITCH');
      await ends('done');
      expect(modelSent()).toContain(secondSent);
    });

    test('after kill -9 in mid-turn it goes on, in the same conversation, mode and model', async () => {
      const { app, model, talk, heard, modelSent, ends } = scene();
      const pause = new Pause();
      model.on('CRASH', { pause }, { text: 'Back again.' });
      await talk.send('CRASH');
      await until(() => pause.reached, Boolean);
      await app.end('SIGKILL');
      await serve(app);
      // The CLI that was cut off may still be ending, and would take the answer if it came before the next one asks.
      const [asked] = heard('CRASH');
      await talk.post('retry');
      await until(
        () => heard('CRASH')[0],
        (message) => message && message !== asked,
      );
      pause.release();
      expect((await ends('done')).at(-1)!.text).toBe('Back again.');
      expect([heard(AWKWARD).length, heard('CRASH').length, (await talk.state()).mode]).toEqual([
        1,
        1,
        'default',
      ]);
      expect(modelSent()).toContain(secondSent);
    });

    test("it is listed from the provider's own record, and shown from that once Tandem's is deleted", async () => {
      const { app, project, talk } = scene();
      const listed = async () =>
        (await app.owner.get(`past-conversations?cwd=${project}&query=stream`)).conversations;
      expect(await listed()).toMatchObject([{ provider, kept: false, block_id: talk.pane }]);
      await app.owner.delete(`panes/${talk.pane}`);
      const [{ id, kept }] = (await listed()) as [{ id: string; kept: boolean }];
      await app.owner.delete(`past-conversations/${id}`);
      expect([kept, await listed()]).toMatchObject([true, [{ id, kept: false, block_id: null }]]);

      const entries = await new Talk(
        app,
        (await app.owner.post('panes', { view: 'agent', resume: id })).block_id,
      ).entries();
      const said = entries.filter(({ kind }) => kind === 'user').map(({ text }) => text);
      expect(said).toEqual(expect.arrayContaining([AWKWARD, 'ALLOW', 'MENTION']));
      expect(said.filter((text) => text === 'BREAK')).toHaveLength(1);
      expect(entries.at(-1)).toMatchObject({ kind: 'assistant', text: 'Back again.' });
      expect(entries.map(({ tool }) => tool)).toEqual(
        expect.arrayContaining([
          expect.objectContaining({
            command: expect.stringContaining('touch allowed'),
            output: expect.stringContaining('token '),
          }),
          expect.objectContaining({
            diffs: [{ path: 'note.txt', unified: expect.stringContaining('+two') }],
          }),
          expect.objectContaining({ shared: true, exit_code: 4 }),
        ]),
      );
    });
  });
}
