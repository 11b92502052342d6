// The shared shell in real PowerShell, on a pseudoconsole.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { pairDevice } from '../support/client';
import { FeedReader } from '../support/feed-reader';
import { story } from '../support/story';
import { NODE, onWindows, WindowsTandem } from './support/tandem';

describe('an agent and a person in one PowerShell', () => {
  const scene = story(async (later) => {
    const tandem = await new WindowsTandem({}, [], later).start();
    const { pane, agent, run } = await tandem.openAgent();
    const claims = await Promise.all([
      agent.post('ptyshell/create', {}),
      tandem.owner.post(`panes/${pane}/drawer`, {}),
      agent.post('ptyshell/create', {}),
    ]);
    const shell: string = claims[0].shell_id;
    const call = (name: string, body = {}) => agent.post(`ptyshell/${name}`, { shell_id: shell, ...body });
    const ready = async () =>
      expect(await call('wait', { until: 'ready' })).toMatchObject({ state: 'ready' });
    await ready();
    return { tandem, pane, agent, run, claims, shell, call, ready };
  });

  test('the drawer and the agent claim the same shell', () => {
    const { claims, shell } = scene();
    expect(claims.map(({ shell_id }) => shell_id)).toEqual([shell, shell, shell]);
  });

  test('input, read, status, resize and stop work on it', async () => {
    const { call, ready } = scene();
    expect(await call('input', { text: '6*7\r' })).toEqual({ written: true });
    expect(await call('wait', { until: 'pattern', pattern: '^42$' })).toMatchObject({ output: '42' });
    expect((await call('read', { format: 'text' })).content).toMatch(/^42$/m);
    expect(await call('status')).toMatchObject({ running: true });
    await call('resize', { rows: 31, cols: 180 });
    await call('stop');
    await ready();
    expect(await call('screen')).toMatchObject({ rows: 31, cols: 180 });
  });

  test('run gives the output and the exit code, and the screen shows the command', async () => {
    const { tandem, shell, run } = scene();
    expect(await run('$greeting = "héllo 世界"\n$greeting')).toMatchObject({
      state: 'done',
      exit_code: 0,
      output: 'héllo 世界',
    });
    await tandem.shows(shell, '$greeting = "héllo 世界"');
    expect(await run('cmd /c "echo native& exit 7"')).toMatchObject({ exit_code: 7, output: 'native' });
    expect(await run('Get-Item nothing-here')).toMatchObject({ state: 'done', exit_code: 1 });
    expect(await run('if ($greeting) { exit 3 }; "never"')).toMatchObject({ exit_code: 3, output: '' });
  });

  test('a long output is whole', async () => {
    const { output } = await scene().run('1..300');
    expect(output).toBe(Array.from({ length: 300 }, (_, index) => index + 1).join('\n'));
  });

  test('the directory is told in any script, and on another drive', async () => {
    const { tandem, run } = scene();
    mkdirSync(join(tandem.folder, '100% Ωμέγα папка'));
    for (const cwd of [onWindows(import.meta.dirname), tandem.at('100% Ωμέγα папка')])
      expect(await run(`Set-Location '${cwd}'`)).toMatchObject({ exit_code: 0, cwd });
  });

  test("the person's draft holds the agent off only until it is gone", async () => {
    const { tandem, shell, run, call, ready } = scene();
    await tandem.type(shell, 'ab');
    await expect
      .poll(async () => (await call('wait', { until: 'ready', timeout_ms: 0 })).state)
      .toBe('draft');
    expect(await run('1')).toMatchObject({ state: 'draft' });
    await tandem.type(shell, '\x7f\x7f');
    await ready();
    expect(await run('1')).toMatchObject({ state: 'done', output: '1' });
  });

  test("the person's command is in the history as it was typed, and the agent hears of it", async () => {
    const { tandem, shell, call } = scene();
    await tandem.type(shell, "'é日本' * 2\r");
    await tandem.shows(shell, 'é日本é日本');
    expect((await call('wait', { until: 'ready' })).notes).toEqual([
      expect.stringContaining(`"'é日本' * 2"`),
    ]);
  });

  test('a question is noticed and answered', async () => {
    const { run, call } = scene();
    expect(await run('"Hello, " + (Read-Host Name)')).toMatchObject({ state: 'needs_input' });
    await call('input', { text: 'you', keys: ['enter'] });
    expect((await call('wait', { until: 'done' })).output).toContain('Hello, you');
  });

  test('a password is asked of the person, and reaches no output', async () => {
    const { tandem, shell, run, call } = scene();
    expect(await run('(Read-Host Password -MaskInput).Length')).toMatchObject({ state: 'needs_secret' });
    await tandem.owner.post(`shells/${shell}/secret`, { text: 'open sesame' });
    const { output } = await call('wait', { until: 'done' });
    expect(output).toMatch(/^11$/m);
    expect(output).not.toContain('sesame');
  });

  test('the tandem command works in the shell, through its batch file', async () => {
    const { run, ready } = scene();
    await ready();
    const { exit_code, output } = await run('tandem notify --status done "naïve 名前"; tandem --version');
    expect({ exit_code, output }).toEqual({ exit_code: 0, output: expect.stringMatching(/^\d+\.\d+/m) });
    expect(JSON.stringify(await scene().tandem.owner.get('inbox'))).toContain('"naïve 名前"');
  });

  test('a feed, and a paired phone, get the screen and then what follows', async () => {
    const { tandem, shell, run } = scene();
    const phone = await pairDevice(tandem.owner);
    const feeds = await Promise.all([
      FeedReader.open(tandem.owner, `shells/${shell}/feed`),
      FeedReader.open(phone.client, `/agentmux/viewer/terminals/${shell}/feed`),
    ]);
    await Promise.all(feeds.map((feed) => feed.event('snapshot')));
    await run(`& '${NODE}' -p "'fed' + 'é'.repeat(3)"`);
    await Promise.all(feeds.map((feed) => feed.carries('fedééé')));
    await tandem.owner.delete(`devices/${phone.id}`);
    await feeds[1].ended;
    feeds[0].close();
    expect((await phone.client.send('GET', '/agentmux/viewer/panes')).status).toBe(401);
  });

  test('a bare exit ends the shell with its code, and the next run starts another', async () => {
    const { run, call } = scene();
    expect(await run('exit 5')).toMatchObject({ state: 'exited' });
    expect(await call('status')).toMatchObject({ running: false, exit_code: 5 });
    expect(await run('"again"')).toMatchObject({ state: 'done', output: 'again' });
  });
});
