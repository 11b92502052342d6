import { expect, onTestFinished, test } from 'vitest';
import type { AgentCommand, CommandPageChange } from '@shared/agent-commands';
import type { PaneId } from '@shared/ids';
import { startTandem, type TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { CommandFollower } from './command-follower';
import { OUTPUT_CHARS } from './command-sources';

async function follow({ services }: TestTandem, pane: PaneId, from?: number) {
  const changes: CommandPageChange[] = [];
  let commands: AgentCommand[] = [];
  const follower = new CommandFollower(services, services.panes.find(pane)!, from, (change) => {
    changes.push(change);
    commands = change.commands.map((sent) =>
      typeof sent === 'number' ? commands.find(({ id }) => id === sent)! : sent,
    );
  });
  onTestFinished(() => follower.dispose());
  await until(() => changes.length, Boolean);
  return { changes, now: () => commands };
}

test("without a conversation, the agent's commands in the shared shell are listed as they print, until erased", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  const { now } = await follow(tandem, pane);
  const agent = tandem.agent(pane);
  const { shell_id: shell } = await agent.post('ptyshell/run', { command: 'seq 9000; false' });
  await tandem.type(shell, 'echo "mi""ne"\r');
  await tandem.shows(shell, /mine\n\$$/);
  const run = () => agent.post('ptyshell/run', { command: 'echo early; sleep 600', timeout_ms: 0 });
  await until(run, ({ state }) => state === 'running');
  expect(await until(now, (commands) => commands[1]?.output)).toMatchObject([
    {
      command: 'seq 9000; false',
      status: 'failed',
      exit_code: 1,
      truncated: true,
      output: expect.stringMatching(/\n9000$/),
    },
    { output: 'early', status: 'running', truncated: false },
  ]);
  expect(now()[0]!.output).toHaveLength(OUTPUT_CHARS);
  await tandem.owner.post(`shells/${shell}/erase`);
  await until(now, (commands) => !JSON.stringify(commands).match(/9000|"early"/));
});

test("a conversation's commands come in overlapping pages, and only what changes is sent again", async () => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ view: 'agent', provider: 'claude' });
  const { transcript } = tandem.services.conversations.of(tandem.services.panes.find(pane)!);
  const add = (command: string, kind: 'command' | 'read', status: 'done' | 'running' = 'done') =>
    transcript.add({ kind: 'tool', text: command, tool: { name: 'Tool', kind, status, command } });
  const ids = Array.from(
    { length: 2000 },
    (_, at) => (add('other', 'read'), add(`step ${at}`, 'command').id),
  );
  const [middle] = (await follow(tandem, pane, ids[700])).changes;
  expect(middle).toMatchObject({ earlier: ids[650], later: ids[750], newest: { id: ids[1999] } });
  expect(middle!.commands).toMatchObject(ids.slice(700, 850).map((id) => ({ id })));
  expect((await follow(tandem, pane, ids[0])).changes[0]!.earlier).toBeUndefined();

  const { changes, now } = await follow(tandem, pane);
  expect(changes).toMatchObject([{ earlier: ids[1900], later: undefined }]);
  const command = 'echo so far; sleep 600';
  const { id } = add(command, 'command', 'running');
  await tandem.agent(pane).post('ptyshell/run', { command: 'true' });
  await tandem.agent(pane).post('ptyshell/run', { command, timeout_ms: 0 });
  await until(now, (commands) => commands.at(-1)?.output === 'so far');
  expect(changes.at(-1)!.commands).toMatchObject([...ids.slice(-49), { id, status: 'running' }]);
});
