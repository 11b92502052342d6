// The real Claude Code and Gemini CLI as child conversations of terminal panes, against a scripted model.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Talk } from '@test/support/agents/talk';
import { isAlive } from '@test/support/children';
import { prepareAgentHome } from '@test/support/models/home';
import { Pause } from '@test/support/models/script';
import { ModelServer } from '@test/support/models/server';
import { TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

async function open() {
  const model = await ModelServer.start();
  onTestFinished(() => model.close());
  const tandem = new TestTandem();
  const cwd = join(tandem.home, 'project');
  mkdirSync(cwd);
  prepareAgentHome(tandem.home, model.url, [cwd]);
  await tandem.start();
  const pane = await tandem.openPane({ cwd });
  const start = (provider?: string) =>
    tandem.services.children.start(tandem.services.panes.get(pane), {
      label: 'Scout',
      prompt: 'LOOK',
      provider,
    });
  const tell = (text: string) => tandem.owner.post(`/api/sessions/${pane}/subagents/1/input`, { text });
  return { model, cwd, start, tell, talk: new Talk(tandem, pane) };
}

test('Claude Code reads a message at its next step, and what it started ends with it', async () => {
  const { model, cwd, start, tell, talk } = await open();
  const last = new Pause();
  model
    .on(
      'LOOK',
      { tool: 'Bash', input: { command: 'nohup sleep 600 >/dev/null 2>&1 & echo $! > pid' } },
      { pause: last },
      { text: 'Looked.' },
    )
    .on('LATER', { text: 'Noted.' });
  const child = await start();
  await talk.approval();
  await tell('Mind the tests');
  await talk.answer({ allow: true });
  await until(() => last.reached, Boolean);
  expect(JSON.stringify(model.requestsWith('LOOK').at(-1)!.body)).toContain('Mind the tests');
  await tell('LATER');
  const pid = Number(readFileSync(join(cwd, 'pid'), 'utf8'));
  process.kill(pid, 0);
  last.release();
  expect((await child.ended).text.split('\n\n')).toEqual([
    '[The person wrote to the subagent: Mind the tests]',
    'Looked.',
    '[The person wrote to the subagent: LATER]',
    'Noted.',
  ]);
  await until(
    () => isAlive(pid),
    (alive) => !alive,
  );
});

test('Gemini CLI asks through the pane, and reads a message when its turn ends', async () => {
  const { model, cwd, start, tell, talk } = await open();
  model
    .on('LOOK', { tool: 'run_shell_command', input: { command: 'touch made' } }, { text: 'Looked.' })
    .on('LATER', { text: 'Noted.' });
  const child = await start('gemini');
  await talk.approval();
  await tell('LATER');
  expect((await talk.answer({ allow: true })).summary).toBe('Subagent “Scout”: Run a command');
  expect(await child.ended).toEqual({
    state: 'finished',
    text: 'Looked.\n\n[The person wrote to the subagent: LATER]\n\nNoted.',
  });
  expect(existsSync(join(cwd, 'made'))).toBe(true);
});
