import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PaneId, ShellId } from '@shared/ids';
import { type CommandRecord, HISTORY_ROWS } from './history-store';
import { openStore } from './store';

const record = (command: string, index: number): CommandRecord => ({
  id: index + 1,
  shell_id: ShellId.parse('pane'),
  block_id: PaneId.parse('pane'),
  device_name: null,
  pane_name: 'bash',
  command,
  truncated: false,
  masked: false,
  by: 'human',
  cwd: '/',
  exit_code: 0,
  started_ms: 0,
  duration_ms: 0,
});

function storeWith(commands: string[]) {
  const { database, history } = openStore(':memory:');
  onTestFinished(() => database.close());
  history.write(commands.map(record));
  const find = async (query: string) =>
    (await history.search({ query, failed: false, limit: 10 })).map(({ command }) => command);
  return { database, history, find };
}

const COMMANDS = [
  'git push --force',
  'npm run prepush',
  'ls -l "a b"',
  'echo 100% NOT Été',
  'cat 日本語.txt',
];

test.each([
  ['--force', [0]],
  ['push', [1, 0]],
  ['ORCE pus', [0]],
  ['ls', [2]],
  ['push -f', [0]],
  ['"a b"', [2]],
  ['%', [3]],
  ['NOT', [3]],
  ['été', [3]],
  ['日本', [4]],
  ['É', [3]],
  ['push OR ls', []],
  ['pu*', []],
  ['command:git', []],
  [' \0 ', [4, 3, 2, 1, 0]],
])('the query %j is read as plain words', async (query, expected) => {
  expect(await storeWith(COMMANDS).find(query)).toEqual(expected.map((index) => COMMANDS[index]));
});

test('any text finds the command that is that text', async () => {
  const { history, find } = storeWith([]);
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.constantFrom(...'"\'*^:(){}-+\\ aN'.split('')) }),
  );
  await fc.assert(
    fc.asyncProperty(text, async (command) => {
      history.write([record(command, 0)]);
      expect(await find(command)).toHaveLength(1);
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('the oldest commands go at the limit, texts and all', async () => {
  const { database, find } = storeWith(Array.from({ length: HISTORY_ROWS + 2 }, (_, index) => `<${index}>`));
  expect(database.all('SELECT count(*) AS count FROM commands')).toEqual([{ count: HISTORY_ROWS }]);
  expect([await find('<1>'), await find('<2>')]).toEqual([[], ['<2>']]);
  expect(database.all(`SELECT page FROM command_texts WHERE instr(texts, '<1>')`)).toEqual([]);
});

/** Each look at the clock finds a millisecond gone, so that a little work counts as much. */
function slowMachine() {
  let ms = 0;
  const now = vi.spyOn(performance, 'now').mockImplementation(() => ms++);
  onTestFinished(() => now.mockRestore());
}

test('other work goes on during a search for 500 one-letter words', async () => {
  const { find } = storeWith(['a b', ...Array.from({ length: 1000 }, () => 'a c')]);
  slowMachine();
  const order: string[] = [];
  setImmediate(() => order.push('other work'));
  order.push(...(await find(`${'a '.repeat(499)}b`)));
  expect(order).toEqual(['other work', 'a b']);
});

test('commands are hidden while they are being erased, and later ones stay', async () => {
  const { database, history, find } = storeWith(Array.from({ length: 1000 }, () => 'old'));
  slowMachine();
  history.erase('all');
  const purged = database.purge();
  history.write([record('new', 1000)]);
  expect(database.all('SELECT id FROM commands').length).toBeGreaterThan(1);
  expect(await find('')).toEqual(['new']);
  expect(await purged).toBe(true);
  expect(database.all('SELECT id FROM commands')).toEqual([{ id: 1001 }]);
});

test('clearing also deletes texts whose commands were lost to damage', async () => {
  const { database, history } = storeWith(['lost']);
  database.run('DELETE FROM commands');
  history.erase('all');
  await database.purge();
  expect(database.all('SELECT page FROM command_texts')).toEqual([]);
});

test('a garbled page of texts costs only its own commands', async () => {
  const { database, find } = storeWith(Array.from({ length: 40 }, (_, index) => `<${index}>`));
  database.run(`UPDATE command_texts SET texts = '{"1' WHERE page = 0`);
  expect([await find('<1>'), await find('<39>')]).toEqual([[], ['<39>']]);
});
