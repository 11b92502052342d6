// Each warning goes by itself once its cause has gone.
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Signal } from '@shared/signal';
import { scratchFolder } from '@test/support/system/scratch';
import { startTandem, TestTandem } from '@test/support/tandem';
import { Notices } from '../storage/notices';
import { removeLeftovers } from '../workspace/jobs/leftovers';

const shown = (notices: Notices) => expect.poll(() => notices.all.map(({ id }) => id));

test('old attachments could not be swept', async () => {
  const tandem = new TestTandem();
  const obstacle = join(tandem.dataFolder, 'attachments');
  writeFileSync(obstacle, '');
  await tandem.start();
  await shown(tandem.services.notices).toEqual(['attachments']);
  rmSync(obstacle);
  await shown(tandem.services.notices).toEqual([]);
});

test("old jobs' output could not be removed", async () => {
  const notices = new Notices(new Signal(), () => {});
  const loop = join(scratchFolder(), 'data');
  symlinkSync(loop, loop);
  removeLeftovers(join(loop, 'jobs'), notices);
  await shown(notices).toEqual(['old jobs']);
  rmSync(loop);
  await shown(notices).toEqual([]);
});

test('what a subagent started could not be ended', async () => {
  const answers = {
    initialize: [{ result: { protocolVersion: 1 } }],
    'session/new': [{ result: { sessionId: 's' } }],
  };
  const puppet = ['node', join(import.meta.dirname, '../../../test/support/agents/puppet.js'), '/dev/null'];
  const tandem = await startTandem({
    settings: { 'agents.acp': { Puppet: [...puppet, JSON.stringify(answers)] } },
  });
  const { children, panes, reaper, notices } = tandem.services;
  const pane = panes.get(await tandem.openPane({ view: 'agent', provider: 'Puppet' }));
  const failing = vi.spyOn(reaper, 'end').mockRejectedValue(new Error('EMFILE'));
  onTestFinished(() => failing.mockRestore());
  await children.start(pane, {
    label: 'Scout',
    prompt: JSON.stringify([{ result: { stopReason: 'end_turn' } }]),
  });
  await shown(notices).toEqual(['subagents']);
  failing.mockRestore();
  await shown(notices).toEqual([]);
});
