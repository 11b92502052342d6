import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { FeedEvent } from '@shared/feed';
import { MIB } from '@shared/limits';
import { stopClock } from '@test/support/clock';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { Channel } from '../../api/channel/channel';
import { storedPast } from './checkpoint';

const size = { rows: 24, cols: 200 };

/** A pane whose snapshot is over 1 MiB. */
async function openLong() {
  const tandem = await startTandem({ settings: { 'terminal.scrollback': 10_000 } });
  const id = await tandem.openPane({ command: ['cat'], ...size });
  const shell = tandem.shell(id);
  shell.output.write(Buffer.from(`first\r\n${`${'long line '.repeat(19)}\r\n`.repeat(6000)}`));
  return { tandem, id, shell, logs: tandem.services.store.logs };
}

test('a view is sent a large snapshot piece by piece as it takes them, and newer output only after that', async () => {
  const { tandem, id, shell } = await openLong();
  const events: FeedEvent[] = [];
  const channel = new Channel(
    tandem.services,
    (message) => message.type === 'feed' && events.push(message.event),
  );
  onTestFinished(() => channel.dispose());
  const snapshot = shell.output.snapshot();
  channel.receive({ type: 'attach', view: 1, shell: id });
  channel.receive({ type: 'show', view: 1, size });
  shell.output.write(Buffer.from('newer'));
  await nextTurn();
  expect(events).toMatchObject([{ type: 'snapshot', data: { length: MIB }, pending: snapshot.length - MIB }]);
  channel.receive({ type: 'ack', view: 1, bytes: MIB });
  const sent = Buffer.concat(events.flatMap((event) => ('data' in event ? [event.data] : [])));
  expect(sent.toString()).toBe(`${snapshot.toString()}newer`);
});

test('the large checkpoint after a resize is stored small and read back whole, or left for the log if damaged', async () => {
  const { id, shell, logs } = await openLong();
  shell.sizing.request({ ...size, cols: 150 });
  const stored = (await until(() => logs.checkpoint(id), Boolean))!;
  expect(stored.snapshot.length).toBeLessThan(MIB / 10);
  expect(storedPast(id, logs, size).output.equals(shell.output.snapshot())).toBe(true);
  logs.saveCheckpoint(id, { ...stored, snapshot: stored.snapshot.fill(0, 100, 1000) });
  expect(storedPast(id, logs, size).output.toString('latin1', 0, 7)).toBe('first\r\n');
});

test('a little output that was slow to parse gets a checkpoint, so that a start need not parse it again', async () => {
  const tandem = await startTandem();
  const id = await tandem.openPane({ command: ['cat'], ...size });
  const { output } = tandem.shell(id);
  const clock = stopClock();
  output.screen.onBell(() => clock.advance(200));
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  try {
    output.write(Buffer.from('slow\x07'));
    vi.runOnlyPendingTimers();
  } finally {
    vi.useRealTimers();
  }
  expect(tandem.services.store.logs.checkpoint(id)?.offset).toBe(output.log.end);
});
