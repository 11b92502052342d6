// Starting programs: batch files, agents behind them, jobs, and where a program is looked for.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Talk } from '../support/agents/talk';
import { isListening } from '../support/listening';
import { story } from '../support/story';
import { LISTENER, portIn } from './support/listener';
import { CLI, NODE, WindowsTandem } from './support/tandem';

const RECORDER = `require('fs').writeFileSync(__dirname + '/argv.json', JSON.stringify(process.argv.slice(2)));
console.log('recorded');`;
const ANSWERS = {
  initialize: [{ result: { protocolVersion: 1, agentCapabilities: {} } }],
  'session/new': [{ result: { sessionId: 's' } }],
};

describe('programs', () => {
  const scene = story(async (later) => {
    const tandem = new WindowsTandem({}, ['tools'], later);
    tandem.write('record.cjs', RECORDER);
    tandem.write('listen.cjs', LISTENER);
    tandem.write('puppet.mjs', readFileSync(join(import.meta.dirname, '../support/agents/puppet.js')));
    tandem.write(
      'agent.mjs',
      `process.argv.push(import.meta.dirname + '/heard', ${JSON.stringify(JSON.stringify(ANSWERS))});
      await import('./puppet.mjs');`,
    );
    // These name their script in a variable, as npx.cmd does. Wine's cmd cannot read that file itself.
    const batch = (script: string) =>
      `@echo off\r\nset "SCRIPT=%~dp0..\\${script}"\r\n"${NODE}" "%SCRIPT%" %*\r\n`;
    tandem.write('tools/record.cmd', batch('record.cjs'));
    tandem.write('tools/launch.cmd', batch('agent.mjs'));
    await tandem.start();
    await tandem.owner.patch('settings', { set: { 'agents.acp': { Puppet: ['launch'] } } });
    const { agent } = await tandem.openAgent();
    const job = async (cmd: string, wait: object = { until: 'exit' }) => {
      const { shell_id } = await agent.post('shell/create', { cmd });
      return { shell_id, ...(await agent.post('shell/wait', { shell_id, timeout_ms: 60_000, ...wait })) };
    };
    const argvOf = async (command: string[]) => {
      await tandem.shows(await tandem.openPane({ command }), 'recorded');
      return JSON.parse(tandem.read('argv.json')!);
    };
    return { tandem, agent, job, argvOf };
  });

  test("a pane's program gets its arguments exactly", async () => {
    const { tandem, argvOf } = scene();
    const args = ['"quoted words"', '', 'a\\"b', 'C:\\a b\\', 'two\nlines', '100% é 語 &'];
    expect(await argvOf([NODE, tandem.at('record.cjs'), ...args])).toEqual(args);
  });

  test('a batch file gets its arguments exactly, or is refused with the cause', async () => {
    const { tandem, argvOf } = scene();
    const args = ['plain', 'R&D | <all>', 'C:\\a b\\', 'é 語', 'a=b;c'];
    expect(await argvOf(['record', ...args])).toEqual(args);
    const refused = await tandem.owner.send('POST', 'panes', { view: 'term', command: ['record', '%PATH%'] });
    expect([refused.status, refused.body.error]).toEqual([409, expect.stringContaining('is a batch file')]);
  });

  test('an agent that starts with a batch file holds a conversation', async () => {
    const { tandem } = scene();
    const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', provider: 'Puppet' }));
    await talk.send('héllo');
    await talk.ends('done');
    expect(tandem.read('heard')).toContain('héllo');
  });

  test("an agent behind npm's batch file gets its task, quotes and all", async () => {
    const { tandem } = scene();
    tandem.write(
      'tools/opencode.cmd',
      '@ECHO off\r\nSET "_prog=%dp0%\\node.exe"\r\n"%_prog%"  "%dp0%\\..\\record.cjs" %*\r\n',
    );
    const prompt = 'Say "100%" & stop';
    await tandem.shows(await tandem.openPane({ provider: 'opencode', prompt }), 'recorded');
    expect(tandem.read('argv.json')).toContain(JSON.stringify(prompt).slice(1));
  });

  test("a job's output is read in any script, and it ends with its program's code", async () => {
    expect(await scene().job('"é 語"; cmd /c exit 7')).toMatchObject({ output: 'é 語', exit_code: 7 });
  });

  test('stopping a job ends what it started', async () => {
    const { agent, job } = scene();
    const { shell_id, output } = await job(`& '${NODE}' listen.cjs`, {
      until: 'pattern',
      pattern: 'port \\d+\\s',
    });
    expect(await isListening(portIn(output))).toBe(true);
    await agent.post('shell/stop', { shell_id });
    expect(await isListening(portIn(output))).toBe(false);
  });

  test('a pane ends with its program, although another still holds the console', async () => {
    const { tandem } = scene();
    const parent = `require('child_process').spawn('cmd', ['/c', 'start', '/b', 'node', 'listen.cjs'], { stdio: 'inherit' })
      .on('exit', () => { console.log('last words'); process.exit(4); });`;
    const pane = await tandem.openPane({ command: [NODE, tandem.write('parent.cjs', parent)] });
    const ended = await tandem.owner.post(`shells/${pane}/wait`, { until: 'exit' });
    expect(ended).toMatchObject({ state: 'exited', exit_code: 4 });
    await tandem.shows(pane, 'last words');
  });

  test('connecting an agent writes a server that answers', async () => {
    const { tandem } = scene();
    const { code, printed } = await tandem.run(CLI, 'connect', 'opencode', '--yes');
    expect({ code, printed }).toEqual({ code: 0, printed: expect.stringMatching(/connected/i) });
  });
});

test('a program in the working folder is not taken for one on the PATH', async () => {
  const tandem = new WindowsTandem();
  tandem.write('git.exe', 'not a program');
  const { printed } = await tandem.run(CLI, 'scan-push', '--', 'origin', 'url');
  expect(printed).toContain('ENOENT');
});

test("a Store app's alias is found, and starts", async () => {
  const tandem = new WindowsTandem({}, ['WindowsApps']);
  tandem.write('WindowsApps/stored.cmd', '@echo from the Store\r\n');
  await tandem.start();
  expect(await tandem.shows(await tandem.openPane({ command: ['stored'] }), 'Store')).toBe('from the Store');
});
