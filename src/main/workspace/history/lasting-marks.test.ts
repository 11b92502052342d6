import { expect, onTestFinished, test } from 'vitest';
import type { CommandMark } from '@shared/channel';
import type { ShellId } from '@shared/ids';
import { driver } from '@test/support/history/recorded';
import { endDurables } from '@test/support/machines/leftovers';
import { PROMPT, startTandem, type TestTandem } from '@test/support/tandem';
import { Channel } from '../../api/channel/channel';
import { storedPast } from '../../terminal/output/checkpoint';
import { splitNote } from '../../terminal/output/snapshot-note';

/** The marks that a new view is sent, each with the text of its row. */
function marksOf(tandem: TestTandem, shell: ShellId) {
  let marks: CommandMark[] = [];
  const channel = new Channel(tandem.services, (message) => {
    if (message.type === 'marks') marks = message.marks;
  });
  const { screen, size } = tandem.shell(shell).output;
  channel.receive({ type: 'attach', view: 1, shell });
  channel.receive({ type: 'show', view: 1, size });
  channel.dispose();
  const { lines } = screen.text(100_000);
  return marks.map((mark) => ({ ...mark, row: lines[lines.length - size.rows + mark.line] }));
}

test('marks outlast a restart and a Reopen, far up the scrollback too, until the output is erased', async () => {
  const tandem = await startTandem({ settings: { 'terminal.scrollback': 10_000 } });
  const pane = await tandem.openPane();
  const { run } = driver(tandem, pane);
  for (const command of ['echo first', 'seq 6000', ' false']) await run(command);
  const kept = [
    { row: '$ echo first', label: 'echo first', exit_code: 0, by: 'human', running: false },
    { row: '$ seq 6000', label: 'seq 6000' },
    { row: '$  false', label: '', exit_code: 1 },
  ];

  await tandem.restart();
  await run('true');
  const marks = marksOf(tandem, pane);
  expect(marks).toMatchObject([...kept, { row: '$ true' }]);
  const [stored] = (await tandem.owner.post('history/search', { query: 'first' })).commands;
  expect(marks[0]!.id).toBe(stored.id);
  const text = await tandem.owner.post(`shells/${pane}/command-text`, { command_id: stored.id });
  expect(text).toEqual({ command: 'echo first', output: 'first', truncated: false });

  await tandem.owner.delete(`panes/${pane}`);
  await tandem.owner.post('panes/reopen');
  await tandem.restart();
  await tandem.shows(pane, PROMPT);
  expect(marksOf(tandem, pane)).toMatchObject([...kept, { row: '$ true' }]);

  await run('echo last');
  await tandem.owner.post(`shells/${pane}/erase`);
  expect(marksOf(tandem, pane)).toEqual([]);
  const erased = storedPast(pane, tandem.services.store.logs, { rows: 2, cols: 2 });
  expect(splitNote(erased.output)).toBeUndefined();
});

test("a durable shell's running command has one mark after a restart, where it began", async () => {
  const tandem = await startTandem();
  onTestFinished(async () => {
    await tandem.stop();
    endDurables(`${tandem.dataFolder}/durable`);
  });
  const pane = await tandem.openPane({ durable: true });
  await tandem.shows(pane, PROMPT);
  await tandem.type(pane, 'seq 3; sleep 999\r');
  await tandem.shows(pane, '\n3');
  await tandem.restart();
  expect(marksOf(tandem, pane)).toMatchObject([{ row: '$ seq 3; sleep 999', running: true }]);
});
