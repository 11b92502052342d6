import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Talk } from '@test/support/agents/talk';
import { githubToken } from '@test/support/guards/keys';
import { PROMPT, startTandem, type TandemOptions } from '@test/support/tandem';
import { finderFor } from './finder';
import { inMemory, linesAround, linesIn, SLICE_BYTES } from './lines';

async function found(output: string, query: string, regex = false) {
  const signal = new AbortController().signal;
  const lines = await Array.fromAsync(
    linesIn(inMemory(Buffer.from(output)), finderFor(query, regex), new Set(), signal),
  );
  return lines.map(
    ({ text, match }) =>
      `${text.slice(0, match.from)}«${text.slice(match.from, match.to)}»${text.slice(match.to)}`,
  );
}

test.for([
  ['colours', 'an \x1b[1;31merr\x1b[m\x1b[Kor here\r\n', 'ERROR HERE', ['an «error here»']],
  ['a link', '\x1b]8;;http://a\x1b\\err\x1b]8;;\x1b\\or\r\n', 'error', ['«error»']],
  ["bash's wrap", 'echo some \rthing\r\n', 'something', ['echo «something»']],
  ["zsh's wrap", 'echo some \r\x1b[Kt\rthing\r\n', 'something', ['echo «something»']],
  [
    'moves in place of spaces',
    '\x1b[3;1Hno\x1b[1Csuch\x1b[9Gfile\x1b[4;1Hnext',
    'no such file',
    ['«no such file»'],
  ],
  ['other scripts', 'ОШИБКА École\r\n', 'ошибка école', ['«ОШИБКА École»']],
  ['symbols', 'a.b[0] axb0\r\n', 'a.b[0]', ['«a.b[0]» axb0']],
  ['a redrawn line, once', 'wait 1%\rwait 1%\rwait 2%\r\n', 'wait', ['«wait» 2%', '«wait» 1%']],
  ['a line over progress', 'Loading 50% \rfatal: broke\r\n', 'fatal', ['«fatal»: broke']],
  ['no title or colour code', '\x1b]0;31m\x07\x1b[31mred\r\n', '31m', []],
] as const)('it finds text through %s', async ([, output, query, lines]) => {
  expect(await found(output, query)).toEqual(lines);
  expect(await found(output, RegExp.escape(query), true)).toEqual(lines);
});

test('a line is found once wherever the slices fall, however long it is', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: SLICE_BYTES - 20, max: SLICE_BYTES + 20 }),
      fc.constantFrom('\n', 'x'),
      fc.boolean(),
      async (after, filler, regex) => {
        const lines = await found(`${filler.repeat(9000)}needle${filler.repeat(after)}`, 'needle', regex);
        expect(lines).toEqual([expect.stringContaining('«needle»')]);
      },
    ),
    { seed: 1, numRuns: 30 },
  );
});

test('secrets are masked, and cannot be searched for', async () => {
  const [token, body] = [githubToken(), 'MIIEvQIBADANBgkqhkiG9w0BAQEFAASC'.repeat(2)];
  const key = ['-----BEGIN', 'PRIVATE KEY-----'].join(' ');
  const output = `using \x1b[1m${token}\x1b[m now\r\nDB_PASSWORD=hunter2\r\n${key}\r\n${body}\r\nzz${body}\r\nQw==\r\n`;
  expect(await found(output, 'using')).toEqual(['«using» [masked] now']);
  expect(await found(output, 'db_')).toEqual(['«DB_»PASSWORD=[masked]']);
  for (const part of [token.slice(0, 9), 'hunt', 'zzMII', 'Qw='])
    expect(await found(output, part)).toEqual([]);
  expect(await found(output, 'PASSWORD=h', true)).toEqual([]);
  expect(await found('  password: sword\r\napi_token = fish\r\n', 'sword$|fish', true)).toEqual([]);
  expect(linesAround(inMemory(Buffer.from(output)), output.indexOf('DB_'))).toEqual({
    before: 'using [masked] now',
    after: `${key}\n[masked]\n[masked]\n[masked]\n`,
  });
});

async function start(options?: TandemOptions) {
  const tandem = await startTandem(options);
  const search = async (query: string, more = {}, caller = tandem.owner) =>
    (await caller.post('search', { query, ...more })).hits;
  const run = async (shell: string, command: string) => {
    await tandem.shows(shell, PROMPT);
    const { log } = tandem.shell(shell as never).output;
    const before = log.end;
    await tandem.type(shell, `${command}\r`);
    await expect.poll(() => log.read(before, log.end).toString()).toMatch(/\n.*\$ $/);
  };
  return { tandem, search, run };
}

test('a hit names its pane, its command and who ran that, after a restart too', async () => {
  const { tandem, search, run } = await start();
  const own = await tandem.openPane({ title: 'build' });
  const { pane, shell, ptyshell } = await tandem.openShared();
  await run(own, 'echo oo""ps one; seq 6000');
  await run(own, ' echo oo""ps hidden');
  await ptyshell('run', { command: 'echo oo""ps two' });
  const wanted = [
    { block_id: own, shell_id: own, text: 'oops hidden' },
    { block_id: own, title: 'build', text: 'oops one', command: 'echo oo""ps one; seq 6000', by: 'human' },
    { block_id: pane, shell_id: shell, text: 'oops two', command: 'echo oo""ps two', by: 'agent' },
  ];
  for (const restarts of [true, false]) {
    const hits = await search('OOPS');
    expect(hits).toMatchObject(wanted);
    expect(hits[0].command).toBeUndefined();
    if (restarts) await tandem.restart();
  }
  expect(await search('^oops (one|two)$', { regex: true, block_id: pane })).toMatchObject([wanted[2]]);

  await tandem.owner.post(`panes/${pane}/drawer`);
  expect(await search('oops two')).toMatchObject([{ block_id: pane }]);
  await tandem.owner.delete(`panes/${own}`);
  expect(await search('oops hidden')).toEqual([]);
  await tandem.owner.post('panes/reopen');
  expect(await search('oops hidden')).toMatchObject([{ block_id: own }]);
});

test('what is erased is not found, and an agent finds only what it could read', async () => {
  const { tandem, search, run } = await start();
  const { workspace_id } = await tandem.owner.post('workspaces', { folder: tandem.home });
  const [open, secret, far] = [
    await tandem.openPane(),
    await tandem.openPane(),
    await tandem.openPane({ workspace_id }),
  ];
  for (const id of [open, secret, far]) await run(id, 'echo mar""ker');
  await tandem.owner.patch(`panes/${secret}`, { private: true });
  const mate = await tandem.openPane({ view: 'agent' });
  await tandem.owner.patch(`panes/${mate}`, { teammate: true });
  const agent = tandem.agent(mate);
  expect(await search('marker')).toHaveLength(3);
  expect(await search('marker', {}, agent)).toMatchObject([{ block_id: open }]);
  expect(tandem.services.state().panes[open]!.readers).toEqual([{ pane: mate, now: true }]);
  for (const block_id of [secret, far])
    await expect(search('marker', { block_id }, agent)).rejects.toThrow('404');
  await tandem.owner.post(`shells/${open}/erase`);
  expect(await search('marker', { block_id: open })).toEqual([]);
});

test('conversations are searched, and a noisy pane leaves room for the others', async () => {
  const command = ['node', join(import.meta.dirname, '../../../../test/support/agents/unruly-agent.js')];
  const { tandem, run } = await start({ settings: { 'agents.acp': { echo: command } } });
  await run(await tandem.openPane(), 'seq -f "car""t %g" 51');
  const talk = new Talk(
    tandem,
    await tandem.openPane({ view: 'agent', provider: 'echo', prompt: 'Fix the cart' }),
  );
  await talk.ends('done');
  const { hits, more } = await tandem.owner.post('search', { query: 'cart' });
  expect([hits.length, hits[0].text, more]).toEqual([52, 'cart 51', true]);
  expect(hits.slice(50)).toMatchObject([
    { block_id: talk.pane, shell_id: null, entry_id: 2, text: 'Heard Fix the cart', by: 'agent' },
    { entry_id: 1, text: 'Fix the cart', by: 'human' },
  ]);
});

test('an empty query, a broken pattern and one that never ends are refused with the cause', async () => {
  const { tandem, search, run } = await start();
  writeFileSync(join(tandem.home, 'many'), `${'a'.repeat(60)}b\n`);
  await run(await tandem.openPane(), 'cat many');
  await expect(search(' ')).rejects.toThrow(/400.*query:/);
  await expect(search('(', { regex: true })).rejects.toThrow(/query: Invalid regular/);
  await expect(search('(a+)+$', { regex: true })).rejects.toThrow(/query: it took over 2 s/);
  expect(await search('a+b', { regex: true })).toHaveLength(1);
});
