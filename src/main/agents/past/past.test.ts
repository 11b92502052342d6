// The providers' records here are written by the test. e2e/providers.spec.ts and e2e/past.spec.ts read the real CLIs' own.
import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { zstdCompressSync } from 'node:zlib';
import { expect, test } from 'vitest';
import {
  claudeEntries,
  claudeFile,
  codexEntries,
  codexFile,
  lines,
  writeRecord,
} from '@test/support/agents/records';
import { withAgents } from '@test/support/agents/stand-ins';
import { Talk } from '@test/support/agents/talk';

async function start() {
  const agents = await withAgents();
  const { tandem } = agents;
  const cwd = join(tandem.home, 'my shop');
  mkdirSync(cwd);
  const list = async (query = '', folder = cwd) =>
    (await tandem.owner.get(`past-conversations?${new URLSearchParams({ cwd: folder, query })}`))
      .conversations;
  const claude = (content: string | Buffer, id: string = randomUUID()) => ({
    id,
    file: writeRecord(claudeFile(tandem.home, cwd, id), content),
  });
  const shown = async (resume: string) => {
    const talk = new Talk(tandem, await tandem.openPane({ view: 'agent', resume }));
    return (await talk.entries()).map(({ text }) => text);
  };
  return { ...agents, cwd, list, claude, shown };
}

test("a folder's conversations are listed newest first, by their names or first messages, and are searched", async () => {
  const { tandem, cwd, list, claude } = await start();
  const named = claude(
    lines([...claudeEntries(cwd, 'Fix the cart', 'Done'), { type: 'custom-title', customTitle: 'Basket' }]),
  );
  utimesSync(named.file, 1000, 1000);
  const id = randomUUID();
  writeRecord(codexFile(tandem.home, id), lines(codexEntries(cwd, id, 'Add\nsales tax')));
  const elsewhere = randomUUID();
  writeRecord(codexFile(tandem.home, elsewhere), lines(codexEntries(tandem.home, elsewhere, 'Not here')));
  claude(lines(claudeEntries(cwd.replace(' ', '-'), 'In a folder with a like name')));
  expect(await list()).toMatchObject([
    { provider: 'codex', id, title: 'Add sales tax' },
    { provider: 'claude', id: named.id, title: 'Basket', updated_ms: 1_000_000 },
  ]);
  const titles = async (query: string) => (await list(query)).map(({ title }) => title);
  expect(await Promise.all(['CART fix', 'basket', 'codex', 'cart tax'].map(titles))).toEqual([
    ['Basket'],
    ['Basket'],
    ['Add sales tax'],
    [],
  ]);
  symlinkSync(cwd, join(tandem.home, 'link'));
  expect(await list('', '~/link/')).toHaveLength(2);
  await expect(list('', '~/missing')).rejects.toThrow(/400.*cwd:/);
});

test('a damaged record is skipped, a damaged line costs only itself, and no record is changed', async () => {
  const { tandem, cwd, list, claude, shown } = await start();
  const whole = lines(claudeEntries(cwd, 'One', 'Two', 'Three', 'Four')).split('\n');
  const torn = claude(`\ufeff${whole.with(1, whole[1]!.slice(0, 40)).join('\r\n')}{"type":"user","mess`);
  for (const content of ['', randomBytes(70_000), 'null\n[]\n{"type":"user","uuid":3}\n']) claude(content);
  mkdirSync(claudeFile(tandem.home, cwd, randomUUID()));
  execFileSync('mkfifo', [claudeFile(tandem.home, cwd, randomUUID())]);
  writeRecord(`${codexFile(tandem.home, randomUUID())}.zst`, randomBytes(100));
  writeRecord(join(tandem.home, '.local/share/opencode/opencode.db'), randomBytes(8192));
  const before = readFileSync(torn.file);
  expect(await list()).toMatchObject([{ id: torn.id, title: 'One' }]);
  expect(await shown(torn.id)).toEqual(['One', 'Three', 'Four']);
  expect(readFileSync(torn.file)).toEqual(before);
});

test('what a rewind took back, and what the CLI wrote in the name of the person, are not shown', async () => {
  const { cwd, claude, shown } = await start();
  const said = claudeEntries(cwd, 'One', 'Two', 'Regretted', 'Undone');
  const [again, reply] = claudeEntries(
    cwd,
    'Three\n\n<tandem-notes>\nThe person ran ls.\n</tandem-notes>',
    'Four',
  );
  const [printed] = claudeEntries(cwd, '<local-command-stdout>Set</local-command-stdout>');
  const side = { ...claudeEntries(cwd, 'For a subagent')[0], isSidechain: true };
  const { id } = claude(lines([...said, { ...again, parentUuid: said[1]!.uuid }, reply!, printed!, side]));
  expect(await shown(id)).toEqual(['One', 'Two', 'Three', 'Four']);
});

test('a compressed record, and one in the older form, are read', async () => {
  const { tandem, cwd, list, shown } = await start();
  const id = randomUUID();
  const older = (type: string, message: string) => ({ type: 'event_msg', payload: { type, message } });
  const entries = [...codexEntries(cwd, id), older('user_message', 'One'), older('agent_message', 'Two')];
  writeRecord(`${codexFile(tandem.home, id)}.zst`, zstdCompressSync(lines(entries)));
  expect(await list()).toMatchObject([{ id, title: 'One' }]);
  expect(await shown(id)).toEqual(['One', 'Two']);
  expect((await tandem.owner.get('panes')).panes).toMatchObject([{ cwd }]);
});

test('of a long conversation the end is shown, and says that it is the end', async () => {
  const { tandem, cwd, claude } = await start();
  const { id } = claude(
    lines(claudeEntries(cwd, ...Array.from({ length: 2002 }, (_, index) => `Text ${index}`))),
  );
  const pane = await tandem.openPane({ view: 'agent', resume: id });
  const { entries } = await tandem.owner.get(`panes/${pane}/transcript?after=0&limit=2`);
  expect(entries).toMatchObject([{ text: expect.stringContaining('began before this') }, { text: 'Text 2' }]);
});

test('a text interface resumes it in its own folder, with the first message, and only one pane has it', async () => {
  const { tandem, cwd, claude, list, argv, where } = await start();
  const { id } = claude(lines(claudeEntries(cwd, 'Fix the cart')));
  const opened = await Promise.all(
    ['term', 'agent'].map((view) =>
      tandem.owner.send('POST', 'panes', { view, resume: id, prompt: 'Go on', cwd: '~' }),
    ),
  );
  expect(opened.map(({ status }) => status)).toEqual([201, 409]);
  const { block_id, title } = opened[0]!.body;
  expect((await argv(block_id)).slice(-4)).toEqual(['--resume', id, '--', 'Go on']);
  expect([title, where(block_id)]).toEqual(['Fix the cart · Claude Code', cwd]);
  expect(await list()).toMatchObject([{ block_id }]);
});

test('what cannot be resumed is refused with its cause, and leaves no pane', async () => {
  const { tandem, cwd, claude } = await start();
  const { id, file } = claude(lines(claudeEntries(cwd, 'Fix the cart')));
  const refusal = async (fields: object, caller = tandem.owner) => {
    const { status, body } = await caller.send('POST', 'panes', { view: 'agent', resume: id, ...fields });
    return `${status} ${body.error}`;
  };
  appendFileSync(join(file, '../../outside-the-projects.jsonl'), lines(claudeEntries(cwd, 'No')));
  expect(await refusal({ resume: '../outside-the-projects' })).toMatch(/^404 resume: Tandem has no past/);
  expect(await refusal({ provider: 'codex' })).toMatch(/^404 resume: Codex has no past/);
  expect(await refusal({ worktree: true })).toMatch(/^400 .*leave out worktree/);
  rmSync(cwd, { recursive: true });
  expect(await refusal({})).toMatch(/^409 The folder .* is gone/);
  expect(tandem.services.panes.all).toEqual([]);
});

test("a resumed conversation takes no other launch's mode, and Reopen does not give it a second pane", async () => {
  const { tandem, cwd, claude, argv } = await start();
  await tandem.openPane({ provider: 'claude', cwd, mode: 'bypassPermissions' });
  const { id } = claude(lines(claudeEntries(cwd, 'Fix the cart')));
  await tandem.owner.delete(`panes/${await tandem.openPane({ view: 'agent', resume: id })}`);
  expect((await argv(await tandem.openPane({ resume: id }))).join(' ')).not.toContain('bypass');
  expect((await tandem.owner.send('POST', 'panes/reopen')).status).toBe(409);
});
