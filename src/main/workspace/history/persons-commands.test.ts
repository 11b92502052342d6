import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Talk } from '@test/support/agents/talk';
import { githubToken } from '@test/support/guards/keys';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

const AGENT = join(import.meta.dirname, '../../../../test/support/agents/unruly-agent.js');

async function start() {
  const tandem = await startTandem({ settings: { 'agents.acp': { unruly: ['node', AGENT] } } });
  const pane = await tandem.openPane({ view: 'agent', provider: 'unruly' });
  const drawer = async () => (await tandem.owner.post(`panes/${pane}/drawer`)).shell_id;
  const shell = await drawer();
  await tandem.shows(shell, PROMPT);
  /** The person runs a command to its end. */
  const enter = async (command: string) => {
    const { commands } = tandem.shell(shell);
    const before = commands.last;
    await tandem.type(shell, `${command}\r`);
    await until(
      () => commands.last,
      (last) => last !== before && last?.result,
      () => `${command} never ended.`,
    );
  };
  const wait = async () =>
    tandem.agent(pane).post('ptyshell/wait', { shell_id: await drawer(), until: 'quiet', quiet_ms: 0 });
  const talk = new Talk(tandem, pane);
  return { tandem, pane, shell, enter, talk, notes: async () => (await wait()).notes };
}

test("the agent's next result tells of the person's commands once, with their exit codes and where their output is", async () => {
  const { tandem, pane, shell, enter } = await start();
  const agent = tandem.agent(pane);
  await enter('echo fir""st');
  await enter('echo sec""ond; (exit 3)');
  await agent
    .post('ptyshell/wait', { shell_id: shell, until: 'ready', timeout_ms: 0 })
    .then(async ({ notes, output }) => {
      expect(notes).toEqual([
        expect.stringMatching(/^The person ran "echo fir\\"\\"st" in the shared shell: exit code 0\./),
        expect.stringMatching(/exit code 3\. For its output, call read with since=\d+\.$/),
      ]);
      expect(output).not.toContain('The person');
      const since = Number(/since=(\d+)/.exec(notes![1]!)![1]);
      expect((await agent.post('ptyshell/read', { shell_id: shell, since, format: 'text' })).content).toMatch(
        /^second/,
      );
    });
  await agent.post('ptyshell/wait', { shell_id: shell, until: 'ready' });
  expect(await agent.post('ptyshell/run', { command: 'true' })).not.toHaveProperty('notes');
  await enter('false');
  expect((await agent.post('ptyshell/run', { command: 'true' })).notes).toEqual([
    expect.stringContaining('"false"'),
  ]);
});

test("a command with a space before it, a secret, an erased command and another shell's are left out", async () => {
  const { tandem, shell, enter, notes } = await start();
  await enter('echo erased');
  await tandem.owner.post(`shells/${shell}/erase`);
  await enter(' echo unsaid');
  const token = githubToken();
  await enter(`true ${token}`);
  const terminal = await tandem.openPane();
  await tandem.shows(terminal, PROMPT);
  await tandem.type(terminal, 'echo else""where\r');
  await tandem.shows(terminal, 'elsewhere');
  expect(await notes()).toEqual([expect.stringContaining('ran "true [masked]"')]);
});

test('a command that is still running is told of once, and again when it has ended', async () => {
  const { tandem, shell, notes } = await start();
  await tandem.type(shell, 'echo wai""ting; read line; (exit 7)\r');
  await tandem.shows(shell, 'waiting');
  expect([await notes(), await notes()]).toEqual([[expect.stringContaining('still running')], undefined]);
  await tandem.type(shell, '\r');
  await tandem.shows(shell, PROMPT);
  expect([await notes(), await notes()]).toEqual([[expect.stringContaining('exit code 7')], undefined]);
});

test('the last ten are told, and a restart neither loses nor repeats any', async () => {
  const { tandem, enter, notes } = await start();
  for (let count = 1; count <= 12; count++) await enter(`true ${count}`);
  await tandem.restart();
  const told = await notes();
  expect([told!.length, told![0], told![1]]).toEqual([
    11,
    expect.stringContaining('earlier'),
    expect.stringContaining('"true 3"'),
  ]);
  await tandem.restart();
  expect(await notes()).toBeUndefined();
});

test('in a conversation the next message carries them, unless the person has withheld them', async () => {
  const { tandem, pane, enter, talk, notes } = await start();
  await enter('true withheld');
  const [withheld] = (await talk.state()).untold_commands;
  await enter('true told');
  await tandem.owner.patch(`panes/${pane}/conversation`, { withhold_to: withheld!.id });
  await talk.send('/help');
  expect((await talk.ends('done')).at(-1)!.text).not.toContain('true');
  await talk.send('hello');
  const reply = (await talk.ends('done')).at(-1)!.text;
  expect([reply.includes('"true told"'), reply.includes('withheld')]).toEqual([true, false]);
  expect((await talk.entries()).at(-2)).toMatchObject({ text: 'hello', told_commands: [withheld!.id + 1] });
  expect([(await talk.state()).untold_commands, await notes()]).toEqual([[], undefined]);
});
