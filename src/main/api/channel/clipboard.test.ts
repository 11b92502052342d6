import { expect, onTestFinished, test } from 'vitest';
import type { DownMessage } from '@shared/channel';
import { MIB } from '@shared/limits';
import { startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { Channel } from './channel';
import { COPY_CHARS, copiedText } from './clipboard';

const size = { rows: 25, cols: 80 };
const copy = (text: string) => Buffer.from(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);

test('OSC 52 gives text to copy, and nothing for a query or a bad or oversized payload', () => {
  expect(copiedText(`c;${Buffer.from('é漢\n').toString('base64')}`)).toBe('é漢\n');
  expect(copiedText(';aGk')).toBe('hi');
  for (const payload of ['c;?', 'c;', 'c;a', 'c;!!', 'aGk=', `c;${'aaaa'.repeat(COPY_CHARS / 4)}`])
    expect(copiedText(payload)).toBeUndefined();
});

test('a pane copies while it shows, even in a flood, and what it copied while hidden is never copied', async () => {
  const tandem = await startTandem();
  const shell = await tandem.openPane({ command: ['cat'] });
  const { output } = tandem.shell(shell);
  const down: DownMessage[] = [];
  const channel = new Channel(tandem.services, (message) => down.push(message));
  onTestFinished(() => channel.dispose());
  const copies = () => down.flatMap((one) => (one.type === 'copy' ? [`${one.text} in ${one.view}`] : []));
  channel.receive({ type: 'attach', view: 1, shell });
  // The second view shows throughout, so its copy marks the time by which the first would have had one.
  channel.receive({ type: 'attach', view: 2, shell });
  channel.receive({ type: 'show', view: 2, size });
  output.write(copy('first'));
  channel.receive({ type: 'show', view: 1, size });
  await until(copies, (texts) => texts.length > 0);
  output.write(Buffer.concat([copy('second'), Buffer.alloc(2 * MIB, '\r')]));
  await until(copies, (texts) => texts.length > 2);
  expect(copies().toSorted()).toEqual(['first in 2', 'second in 1', 'second in 2']);
});
