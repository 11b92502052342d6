import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROMPT, startTandem } from '@test/support/tandem';

const GONE = /409.*project is gone/;

/** A stand-in for Claude Code notes each folder that it starts in. */
async function withProject() {
  const tandem = await startTandem();
  const [cwd, bin, starts] = ['project', 'bin', 'starts'].map((name) => join(tandem.home, name));
  mkdirSync(cwd);
  mkdirSync(bin);
  writeFileSync(join(bin, 'claude'), `#!/bin/sh\npwd >>${starts}\nexec cat\n`, { mode: 0o755 });
  writeFileSync(join(tandem.home, '.bash_profile'), `PATH=${bin}:$PATH\n`, { flag: 'a' });
  const started = () => (existsSync(starts) ? readFileSync(starts, 'utf8').trim().split('\n') : []);
  const state = (pane) => tandem.services.state().panes[pane]!;
  return { tandem, cwd, started, state, remove: () => rmSync(cwd, { recursive: true }) };
}

test('a conversation reopened after its folder has gone says so, and nothing of its agent starts elsewhere', async () => {
  const { tandem, cwd, started, state, remove } = await withProject();
  const pane = await tandem.openPane({ view: 'agent', provider: 'claude', cwd });
  await tandem.owner.delete(`panes/${pane}`);
  remove();
  const { block_id: again } = await tandem.owner.post('panes/reopen');
  expect(state(again)).toMatchObject({ cwd, missingFolder: cwd });

  const agent = tandem.agent(again);
  await tandem.owner.patch(`panes/${again}`, { teammate: true });
  await expect(agent.post('shell/create', { cmd: 'pwd' })).rejects.toThrow(GONE);
  await expect(agent.post('panes', { view: 'term', provider: 'claude' })).rejects.toThrow(GONE);
  await tandem.owner.post(`panes/${again}/messages`, { message_id: 'first', text: 'Go on' });
  await expect.poll(() => state(again).status).toBe('failed');
  expect(started()).toEqual([]);

  mkdirSync(cwd);
  await expect.poll(() => state(again).missingFolder, { timeout: 5000 }).toBeNull();
});

test.for(['reopen', 'restart'])(
  'after a %s, an agent resumes in its own folder or not at all, wherever the shell has gone',
  async (how) => {
    const { tandem, cwd, started, state, remove } = await withProject();
    let pane = await tandem.openPane({ provider: 'claude', cwd });
    await expect.poll(started).toEqual([cwd]);
    remove();
    if (how === 'reopen') {
      await tandem.owner.delete(`panes/${pane}`);
      pane = (await tandem.owner.post('panes/reopen')).block_id;
    }
    await tandem.restart();
    await tandem.shows(pane, PROMPT);
    const resume = () => tandem.owner.post(`panes/${pane}/offer`, { accept: true });
    await expect(resume()).rejects.toThrow(GONE);
    expect(state(pane)).toMatchObject({ offer: 'claude', missingFolder: cwd });
    mkdirSync(cwd);
    await resume();
    await expect.poll(started).toEqual([cwd, cwd]);
  },
);

test('a command is neither restarted nor offered in another folder, and its pane says where it is', async () => {
  const { tandem, cwd, state, remove } = await withProject();
  const pane = await tandem.openPane({ command: ['false'], cwd });
  await expect.poll(() => state(pane).status).toBe('failed');
  remove();
  await expect(tandem.owner.post(`panes/${pane}/restart`)).rejects.toThrow(GONE);
  await tandem.restart();
  await tandem.shows(pane, '~/project is gone');
  expect(state(pane).offer).toBeNull();
});

test("no agent starts in the home folder in place of a workspace's", async () => {
  const { tandem, cwd, remove } = await withProject();
  const { workspace_id } = await tandem.owner.post('workspaces', { folder: cwd });
  remove();
  await expect(tandem.openPane({ provider: 'claude', workspace_id })).rejects.toThrow(GONE);
  expect(await tandem.owner.post('panes', { view: 'term', workspace_id })).toMatchObject({
    cwd: tandem.home,
  });
});
