import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import type { ShellId } from '@shared/ids';
import { LOG_BYTES, MIB } from '@shared/limits';
import { FeedReader } from '@test/support/feed-reader';
import { openView } from '@test/support/screen/terminals';
import { scratchFolder } from '@test/support/system/scratch';
import { PROMPT, startTandem, type TestTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

async function follow(tandem: TestTandem, shell: string): Promise<FeedReader> {
  const feed = await FeedReader.open(tandem.owner, `shells/${shell}/feed`);
  await feed.event('snapshot');
  return feed;
}

/** All that reached a program that ends with `cat > input`, shown by typing a last character after it. */
async function inputOf(tandem: TestTandem, shell: ShellId): Promise<string> {
  await tandem.type(shell, '#');
  const read = () => readFileSync(join(tandem.home, 'input'), { encoding: 'utf8', flag: 'a+' });
  return (await until(read, (text) => text.endsWith('#'))).slice(0, -1);
}

function retainedBytes(): number {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  // Buffers found dead by one collection are only sure to be freed by the next.
  collect();
  collect();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

test('a character split across two reads is whole on the screen, in a feed and through read', async () => {
  const tandem = await startTandem();
  const { shell, ptyshell } = await tandem.openShared();
  await ptyshell('input', {
    text: String.raw`stty -echo; printf '\n\x41\xe2'; read; printf '\x94\x80\x42\n'` + '\r',
  });
  await tandem.shows(shell, /\nA$/);
  const feed = await follow(tandem, shell);
  const halfway = await ptyshell('read');
  expect(halfway.content).toMatch(/\nA$/);
  await ptyshell('input', { keys: ['enter'] });
  expect(await tandem.shows(shell, PROMPT)).toContain('\nA─B\n');
  expect((await ptyshell('read')).content).toContain('\nA─B\n');
  expect((await ptyshell('read', { since: halfway.end })).content).toMatch(/^─B\n/);
  await feed.carries('B\r\n');
  const view = openView({ rows: 25, cols: 200 });
  view.write(feed.bytes);
  expect(view.terminal.buffer.active.getLine(2)!.translateToString(true)).toBe('A─B');
});

test.each(['✅', '漢', '👍🏽'])('a bar after %s is in column 3, on the screen and in a view', async (wide) => {
  const tandem = await startTandem();
  const pane = await tandem.openPane({ command: ['printf', `${wide}|`] });
  const feed = await follow(tandem, pane);
  await feed.ended;
  expect((await tandem.owner.get(`shells/${pane}/screen`)).cursor).toEqual({ row: 0, col: 3 });
  const view = openView({ rows: 24, cols: 80 });
  view.write(feed.bytes);
  expect(view.terminal.buffer.active.getLine(0)!.getCell(2)!.getChars()).toBe('|');
});

test('all 100,000 bytes printed just before an exit reach a busy reader before it, 100 times over', async () => {
  const tandem = await startTandem();
  const once = async () => {
    const pane = await tandem.openPane({ command: ['sh', '-c', 'printf %0100000d 0'] });
    const feed = await FeedReader.open(tandem.owner, `shells/${pane}/feed`, { 'Last-Event-ID': '0' });
    feed.pause();
    await until(
      () => tandem.shell(pane).running,
      (running) => !running,
    );
    feed.resume();
    expect((await feed.ended).at(-1)).toMatchObject({ type: 'exit', fields: { exit_code: 0 } });
    expect(feed.bytes.length).toBe(100_000);
    await tandem.owner.delete(`panes/${pane}`);
  };
  for (let batch = 0; batch < 10; batch++) await Promise.all(Array.from({ length: 10 }, once));
});

test('after 60 MB of yes, Ctrl+C brings the prompt back and memory has stayed flat', async () => {
  const tandem = await startTandem();
  const { shell } = await tandem.openShared();
  const { log } = tandem.shell(shell).output;
  const printed = (bytes: number) =>
    until(
      () => log.end,
      (end) => end > bytes,
    );
  await tandem.type(shell, 'yes "$(printf %0190d 0)"\r');
  await printed(10 * MIB);
  const early = retainedBytes();
  await printed(60 * MIB);
  expect(retainedBytes() - early).toBeLessThan(2 * LOG_BYTES);
  await tandem.type(shell, '\x03');
  const interruptedAt = log.end;
  await tandem.shows(shell, PROMPT);
  expect(log.end - interruptedAt).toBeLessThan(MIB);
});

test.each([0, 1, 2])('each query gets exactly one answer with %i viewers', async (viewers) => {
  const tandem = await startTandem();
  const script = String.raw`stty raw -echo; printf ready; read -n1; printf '\e[6n\e[c\e]11;?\aasked'; cat > input`;
  const pane = await tandem.openPane({ command: ['bash', '-c', script] });
  await tandem.shows(pane, 'ready');
  const feeds = await Promise.all(Array.from({ length: viewers }, () => follow(tandem, pane)));
  await tandem.type(pane, 'g');
  await tandem.shows(pane, 'asked');
  for (const feed of feeds) await feed.carries('asked');
  expect(await inputOf(tandem, pane)).toMatch(
    /^\x1b\[1;6R\x1b\[\?[\d;]+c\x1b\]11;rgb:[\da-f/]+(\x07|\x1b\\)$/,
  );
});

test('attaching after vim has come and gone writes nothing to the shell', async () => {
  const tandem = await startTandem();
  const script = 'vim -u DEFAULTS -i NONE; stty raw -echo; echo left; cat > input';
  const pane = await tandem.openPane({ command: ['bash', '-c', script] });
  await tandem.shows(pane, '~\n~');
  await tandem.type(pane, ':q\r');
  await tandem.shows(pane, 'left');
  const before = await inputOf(tandem, pane);
  const view = openView({ rows: 24, cols: 80 }, 100, { muted: false });
  view.write((await follow(tandem, pane)).bytes);
  expect(view.answers).toEqual([]);
  await tandem.type(pane, 'attached');
  await expect.poll(() => readFileSync(join(tandem.home, 'input'), 'utf8')).toBe(`${before}#attached`);
});

test('a stand-in for ConPTY, which blocks on its two queries, starts unwatched, and joining writes nothing', async () => {
  const standIn = join(scratchFolder(), 'pwsh');
  const prompt = String.raw`printf '\e]133;B;tandem=%s;\a' $TANDEM_NONCE`;
  const script = String.raw`stty raw -echo; printf '\e[6n'; read -rd R; printf '\e[c'; read -rd c; echo started; ${prompt}; cat > input`;
  writeFileSync(standIn, `#!/bin/bash\n${script}\n`, { mode: 0o755 });
  const tandem = await startTandem({ env: { SHELL: standIn } });
  const pane = await tandem.openPane({ view: 'agent' });
  const { shell_id } = await tandem.agent(pane).post('ptyshell/create');
  await tandem.shows(shell_id, 'started');
  expect(await tandem.owner.post(`panes/${pane}/drawer`)).toEqual({ shell_id });
  await tandem.agent(pane).post('ptyshell/create');
  await follow(tandem, shell_id);
  expect(await inputOf(tandem, shell_id)).toBe('');
});

test('queries in what a restart brings back are not answered again', async () => {
  const script = String.raw`stty raw -echo; [ -e asked ] || printf '\e[6n\e[c'; touch asked; printf 'run %s.' $$; cat > input`;
  const tandem = await startTandem({ settings: { 'shell.args': ['-c', script] } });
  const pane = await tandem.openPane();
  await tandem.shows(pane, 'run');
  await tandem.restart();
  await tandem.shows(pane, /restored ──\nrun/);
  expect(await inputOf(tandem, pane)).toBe('');
});

test('PowerShell reaches its prompt and computes 6*7 with no view attached', async () => {
  const tandem = await startTandem({
    env: { SHELL: 'pwsh', POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' },
  });
  const agent = tandem.agent(await tandem.openPane({ view: 'agent' }));
  const { shell_id, shell } = await agent.post('ptyshell/create');
  expect(shell).toBe('pwsh');
  await tandem.shows(shell_id, /PS .*>$/);
  await agent.post('ptyshell/input', { shell_id, text: '6*7', keys: ['enter'] });
  expect(await tandem.shows(shell_id, /\n42\nPS /)).toContain('> 6*7');
});
