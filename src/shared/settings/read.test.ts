import { expect, test } from 'vitest';
import { readSettings } from './read';
import { DEFAULT_SETTINGS } from './schema';

test.each([
  ['"font.size": "14pt"', '"font.size" must be a number from 6 to 72, not "14pt".'],
  ['"font.size": "99"', 'not "99".'],
  ['"terminal.scrollback": ""', 'must be a whole number'],
  ['"guards.publish": "maybe"', 'must be true or false'],
  ['"terminal.scrollback": 1.5', 'must be a whole number from 0 to 100000'],
  ['"theme.mode": "night"', 'must be one of "system", "dark", "light"'],
  ['"shell.args": "-l -i"', 'must be a list of strings'],
  ['"fontSize": 14', 'Did you mean "font.size"?'],
  ['"scrollback": 14', 'Did you mean "terminal.scrollback"?'],
  ['"font": {"size": 14}', 'Write each key in full, as in "font.size".'],
  ['"keys": {"tab.new": "F2"}', 'as in "keys.tab.new".'],
  ['"__proto__": 1', 'is not a setting'],
  ['"keys.tab.neww": "F2"', 'names no command. Did you mean "keys.tab.new"?'],
  ['"keys.notes/open": "Shift+T"', 'needed for typing'],
  ['"keys.notes/open": "Mod+9"', 'which "keys.tab.next" already is'],
  ['"keys.tab.new": "Hyper+T"', 'must be a shortcut'],
  ['"keys.tab.new": "Shift+T"', 'needed for typing'],
  ['"keys.tab.new": "shift+ctrl+9"', 'which "keys.tab.next" already is'],
])('%s is reported with its key and line, and falls back alone', (entry, message) => {
  const read = readSettings(`{\r\n"remote.port": 9, "keys.tab.next": "Mod+9",\r\n${entry},\r\n}`, false);
  expect(read.problems).toEqual([
    { key: entry.split('"')[1], line: 3, message: expect.stringContaining(message) },
  ]);
  expect(read.values).toEqual({ ...DEFAULT_SETTINGS, 'remote.port': 9 });
  expect(read.keys).toEqual({ 'tab.next': 'Mod+9' });
});

test.each([
  ['theme.mode', 'Dark ', 'dark'],
  ['theme.dark', 'Catppuccin Mocha', 'catppuccin-mocha'],
  ['font.size', '15', 15],
  ['font.size', '１５', 15],
  ['font.size', null, 13],
  ['font.size', ' 13,5 px', 13.5],
  ['terminal.scrollback', '10,000', 10_000],
  ['terminal.scrollback', '10.000', 10_000],
  ['terminal.scrollback', '10\u00A0000', 10_000],
  ['shell.durable', 'True', true],
  ['shell.durable', 1, true],
  ['history.enabled', 'off', false],
  ['shell.program', '/usr/bin/fish ', '/usr/bin/fish'],
  ['shell.args', '-l', ['-l']],
  ['shell.args', [' -c '], [' -c ']],
])('%s typed as %j means %j', (key, typed, meant) => {
  const { values, problems } = readSettings(JSON.stringify({ [key]: typed }), false);
  expect({ values, problems }).toEqual({ values: { ...DEFAULT_SETTINGS, [key]: meant }, problems: [] });
});

test('a key written twice with one value has that value', () => {
  const read = readSettings('{"history.enabled": false, "history.enabled": false}', false);
  expect(read).toMatchObject({ values: { 'history.enabled': false }, problems: [] });
});

test('a key written twice with two values is reported with both lines, and falls back', () => {
  const { problems, values } = readSettings('{\n"font.size": 14,\n"font.size": 15\n}', false);
  expect(problems).toEqual([{ key: 'font.size', line: 3, message: expect.stringContaining('on line 2') }]);
  expect(values['font.size']).toBe(13);
});

test.each([
  ['{\n"font.size": 14\n"remote.port": 1}', 3, 'a comma is missing'],
  ['{\n"shell.program": "C:\\Windows\\cmd.exe"}', 2, 'must be doubled'],
  ['{\n“font.size”: 14}', 2, 'straight double quotes'],
  ['{\n"font.size": 14\n\n', 2, 'a closing } is missing'],
  ['\n[]', 2, 'belong inside { }'],
])('the syntax error in %j is reported with its line', (text, line, message) => {
  expect(readSettings(text, false).problems).toEqual([{ line, message: expect.stringContaining(message) }]);
});

test.each([
  '{"remote.host": 10}',
  '{"remote.host": null}',
  '{"remote.hots": "::1"}',
  '{"remote": {"host": "::1"}}',
  '{"remote.host": }',
])('the slip in %s does not open every interface', (text) =>
  expect(readSettings(text, false).values['remote.host']).toBe('127.0.0.1'),
);

test.each(['', ' \r\n', '// nothing yet', '{"$schema": "./settings.schema.json"}'])(
  '%j means the defaults',
  (text) => {
    expect(readSettings(text, false)).toMatchObject({ values: DEFAULT_SETTINGS, problems: [] });
  },
);

test('a font name pasted with no-break spaces names the same font', () => {
  expect(readSettings('{"font.family": " Fira\u00A0Code"}', false).values['font.family']).toBe('Fira Code');
});
