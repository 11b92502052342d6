import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FeedReader } from '@test/support/feed-reader';
import { found, openTerminal } from '@test/support/history/recorded';
import { startTandem, type TestTandem } from '@test/support/tandem';

const clear = (tandem: TestTandem, shell: string) => tandem.owner.post(`shells/${shell}/clear`);

async function everything(tandem: TestTandem, shell: string): Promise<string> {
  return (await tandem.owner.get(`shells/${shell}/screen?scrollback=5000`)).lines.join('\n').trimEnd();
}

test('Clear View leaves the line being typed, also after a restart, and the log and History as they were', async () => {
  const { tandem, pane, run } = await openTerminal();
  await run('seq 3000');
  await tandem.type(pane, 'echo half');
  await tandem.shows(pane, /half$/);
  const feed = await FeedReader.open(tandem.owner, `shells/${pane}/feed`);
  const snapshots = () => feed.events.filter(({ type }) => type === 'snapshot').length;
  await expect.poll(snapshots).toBe(1);
  const { log } = tandem.shell(pane).output;
  const logged = log.read(0, log.end);

  await clear(tandem, pane);
  expect(await everything(tandem, pane)).toBe('$ echo half');
  expect(log.read(0, log.end).equals(logged)).toBe(true);
  await expect.poll(snapshots).toBeGreaterThan(1);
  feed.close();

  await run('way');
  expect(await found(tandem)).toEqual(['echo halfway', 'seq 3000']);
  await tandem.restart();
  await tandem.shows(pane, /restored ──\n\$$/);
  expect(await everything(tandem, pane)).toBe('$ echo halfway\nhalfway\n$\n── restored ──\n$');
});

test('Clear View in the middle of an agent’s command takes nothing from its answer', async () => {
  const tandem = await startTandem();
  const { shell, ptyshell } = await tandem.openShared();
  await ptyshell('run', { command: 'seq 3; until [ -e go ]; do sleep 0.02; done; echo end', timeout_ms: 0 });
  await tandem.shows(shell, /3$/);
  await clear(tandem, shell);
  expect(await everything(tandem, shell)).toBe('');
  writeFileSync(join(tandem.home, 'go'), '');
  await ptyshell('wait', { until: 'done' });
  expect((await ptyshell('read', { format: 'text' })).content).toContain('1\n2\n3\nend');
  expect(await ptyshell('run', { command: 'echo next' })).toMatchObject({ output: 'next', exit_code: 0 });
});

test('Clear View leaves a full-screen program’s screen alone', async () => {
  const { tandem, pane } = await openTerminal();
  await tandem.type(pane, `printf '\\e[?1049hone\\ntwo'; read\r`);
  const drawn = await tandem.shows(pane, /one\ntwo$/);
  await clear(tandem, pane);
  expect(await everything(tandem, pane)).toBe(drawn);
});
