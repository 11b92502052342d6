import { expect, onTestFinished, test } from 'vitest';
import type { DownMessage } from '@shared/channel';
import { openTerminal } from '@test/support/history/recorded';
import { Channel } from './channel';

test('a hidden view gets its marks only after the output that they are placed on', async () => {
  const { tandem, pane, run, stored } = await openTerminal();
  const down: DownMessage[] = [];
  const channel = new Channel(tandem.services, (message) => 'view' in message && down.push(message));
  onTestFinished(() => channel.dispose());
  channel.receive({ type: 'attach', view: 1, shell: pane });
  await run('seq 30');
  await run('false');
  expect(down).toEqual([]);

  channel.receive({ type: 'show', view: 1, size: { rows: 24, cols: 80 } });
  const [first, second] = await stored();
  expect(down.slice(0, 2)).toMatchObject([
    { type: 'feed', event: { type: 'snapshot' } },
    {
      type: 'marks',
      marks: [
        { id: first!.id, label: 'seq 30', line: -9, exit_code: 0, by: 'human' },
        { id: second!.id, label: 'false', line: 22, exit_code: 1, running: false },
      ],
    },
  ]);
});

test('a command whose prompt has lost its mark is marked above its output', async () => {
  const { tandem, pane, run } = await openTerminal();
  await run('echo one');
  await run('echo two');
  tandem.shell(pane).commands.last!.marks.prompt!.dispose();
  const down: DownMessage[] = [];
  const channel = new Channel(tandem.services, (message) => down.push(message));
  onTestFinished(() => channel.dispose());
  channel.receive({ type: 'attach', view: 1, shell: pane });
  channel.receive({ type: 'show', view: 1, size: { rows: 24, cols: 80 } });
  expect(down.find(({ type }) => type === 'marks')).toMatchObject({ marks: [{ line: 0 }, { line: 2 }] });
});
