import {
  chmodSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { KnownProvider } from '@shared/providers';
import { scratchFolder } from '@test/support/system/scratch';
import { configOf } from './config';
import { apply, preview, savedEntry } from './plan';
import { tomlFormat } from './toml';

function config(provider: KnownProvider, content?: string | Buffer, env: object = {}, platform = 'linux') {
  const account = { platform, home: scratchFolder(), env: { TANDEM_HOME: '/data', ...env } };
  const { file } = configOf(provider, account);
  if (content !== undefined) {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content);
  }
  const request = { provider, account };
  return { request, removal: { ...request, remove: true }, file, text: () => readFileSync(file, 'utf8') };
}

const CODEX_ENTRY = {
  command: '/data/bin/tandem',
  args: ['mcp'],
  env_vars: ['TANDEM_URL', 'TANDEM_TOKEN', 'TANDEM_PANE'],
  env: { TANDEM_HOME: '/data' },
};

test.each(KnownProvider.options)('%s gets a private new config, once, with no token in it', (provider) => {
  const { request, removal, file, text } = config(provider, undefined, { TANDEM_TOKEN: 'the-token' });
  expect(apply(removal)).toMatchObject({ state: 'not_connected', written: false });
  expect(preview(request)).toMatchObject({ state: 'not_connected', installed: false });
  expect(readdirSync(request.account.home)).toEqual([]);
  expect(apply(request)).toMatchObject({ state: 'connected', written: true });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(text()).toContain('TANDEM_TOKEN');
  expect(text()).not.toContain('the-token');
  expect(apply(request)).toMatchObject({ state: 'connected', written: false });
  expect(apply(removal)).toMatchObject({ state: 'not_connected', written: true });
  expect(text()).not.toContain('tandem');
});

test('each agent’s own variable moves its config', () => {
  const env = {
    CLAUDE_CONFIG_DIR: '/a',
    CODEX_HOME: '/b',
    GEMINI_CLI_HOME: '/c',
    COPILOT_HOME: '/d',
    XDG_CONFIG_HOME: '/e',
  };
  expect(KnownProvider.options.map((provider) => config(provider, undefined, env).file)).toEqual([
    '/a/.claude.json',
    '/b/config.toml',
    '/c/.gemini/settings.json',
    '/d/mcp-config.json',
    '/e/opencode/opencode.json',
  ]);
});

test("OpenCode's entry is in a form of its own, and is told from another server's all the same", () => {
  const own = config('opencode', '{ // Mine.\n  "mcp": { "tandem": { "enabled": false } } }');
  apply(own.request);
  expect(own.text()).toMatch(/Mine\.[^]*"enabled": true/);
  expect(savedEntry(own.request)).toMatchObject({
    command: '/data/bin/tandem',
    args: ['mcp'],
    env: { TANDEM_TOKEN: '${TANDEM_TOKEN}', TANDEM_HOME: '/data' },
  });
  const other = config(
    'opencode',
    '{ "mcp": { "tandem": { "type": "local", "command": ["npx", "tandem", "--key=1"] } } }',
  );
  expect(apply(other.request)).toMatchObject({
    written: false,
    error: expect.stringContaining('another server'),
  });
});

test('on Windows, Claude Code starts the batch file through cmd', () => {
  const { request } = config('claude', undefined, {}, 'win32');
  apply(request);
  expect(savedEntry(request)).toMatchObject({
    command: 'cmd',
    args: ['/d', '/c', 'call', '/data/bin/tandem.cmd', 'mcp'],
  });
});

test('JSON keeps its mark, comments, tabs and line ends, and removal gives back the same bytes', () => {
  const old = '\uFEFF// mine\r\n{\r\n\t"mcpServers": {\r\n\t\t"a": { "command": "a" } // why\r\n\t}\r\n}';
  const { request, removal, text } = config('gemini', old);
  apply(request);
  expect(text()).toContain('"a" }, // why\r\n\t\t"tandem": {\r\n\t\t\t"command": "/data/bin/tandem",\r\n');
  expect(text()).not.toMatch(/[^\r]\n/);
  expect(apply(removal).change!.diff.slice(0, 2)).toEqual(['  "mcpServers": {', '-   "tandem": {']);
  expect(text()).toBe(old);
});

test.each([
  ['other tables', '# mine\nmodel = "x" # why\n\n[mcp_servers.a]\ncommand = "a"\n\n[tui]\nb = 1\n'],
  ['a mark and CRLF', '\uFEFFmodel = "x"\r\n'],
  ['a header in a string', 'note = """\n[mcp_servers.tandem]\n"""\nday = 2020-01-01\nn = nan\n'],
  ['inline servers', 'mcp_servers = { a = { command = "a" } }\n'],
  ['no inline servers', 'mcp_servers = {}\n'],
  ['dotted servers', 'mcp_servers.a.command = "a"\n[[hooks]]\nb = 1\n'],
  ['a table of servers', '[mcp_servers]\na = { command = "a" }\n'],
])('TOML with %s gains the entry, and removal gives back the same bytes', (_, rest) => {
  const old =
    rest + ['[features]', 'daemon_auto_start = false', ''].join(rest.includes('\r') ? '\r\n' : '\n');
  const { request, removal, text } = config('codex', old);
  expect(apply(request).error).toBeUndefined();
  expect(savedEntry(request)).toEqual(CODEX_ENTRY);
  if (old.includes('\r')) expect(text()).not.toMatch(/[^\r]\n/);
  apply(removal);
  expect(text()).toBe(old);
});

test.each([
  [
    'a header',
    '[mcp_servers.tandem]\ncommand = "/old/tandem" # why\nenv = { TANDEM_TOKEN = "hush", MINE = "hush" }\n[tui]\nb = 1',
  ],
  ['quoted keys', `[ "mcp_servers" . 'tandem' ]\n  'command' = '''/old/tandem'''\n  env.MINE = "hush"`],
  ['a sub-table', '[mcp_servers.tandem]\nargs = [\n"x",\n]\n[tui]\n[mcp_servers.tandem.env]\nMINE = "hush"'],
  ['only a sub-table', '[mcp_servers.tandem.env]\nMINE = "hush"\nTANDEM_TOKEN = "hush"\n'],
  ['dotted keys', 'mcp_servers.tandem.env.MINE = "hush"\nmodel = "x"\n[tui]\nb = 1\n'],
  ['dotted keys in a table', '[mcp_servers]\ntandem.env.MINE = "hush"\na.command = "a"\n'],
  ['an inline table', '[mcp_servers]\ntandem = { command = "/old/tandem", env = { MINE = "hush" } }\n'],
  ['nested inline tables', 'mcp_servers = { tandem = { env.MINE = "hush" }, a = { command = "a" } }\n'],
])('a stale TOML entry spelled with %s is updated, and keeps what the user added', (_, old) => {
  const { request, removal, text } = config('codex', old);
  expect(preview(request).state).toBe('outdated');
  expect(JSON.stringify([apply(request), preview(removal)])).not.toContain('hush');
  expect(savedEntry(request)).toEqual({ ...CODEX_ENTRY, env: { MINE: 'hush', TANDEM_HOME: '/data' } });
  expect(apply(removal).written).toBe(true);
  expect(text()).not.toMatch(/tandem|hush/);
});

test.each([
  '',
  '[features]\napps = true',
  'features.daemon_auto_start = true\n',
  'features = { apps = true }',
])('Codex’s shared server, which would keep one pane’s token, is turned off in %j', (old) => {
  const { request, text } = config('codex', old);
  expect(apply(request).change).toMatchObject({
    diff: expect.arrayContaining(['+ daemon_auto_start = false']),
    note: expect.stringContaining('background server'),
  });
  expect(tomlFormat.parse(text())).toMatchObject({ features: { daemon_auto_start: false } });
});

test('Codex keeps the variables that the user forwards, and a disabled entry is enabled', () => {
  const old = '[mcp_servers.tandem]\nenabled = false\nenv_vars = [\n  "A", # why\n  { name = "B" },\n]\n';
  const { request, text } = config('codex', old);
  apply(request);
  expect(savedEntry(request)).toMatchObject({
    enabled: true,
    env_vars: ['A', { name: 'B' }, ...CODEX_ENTRY.env_vars],
  });
  expect(text()).toContain('"A", # why\n');
});

test('the diff shows the entry alone, and none of the values that could be secrets', () => {
  const tandem = {
    command: '/old/tandem',
    args: ['mcp'],
    env: { TANDEM_TOKEN: 'hush', MINE: 'hush' },
    trust: true,
  };
  const { request } = config('gemini', JSON.stringify({ key: 'hush', mcpServers: { tandem } }));
  expect(apply(request).change!.diff).toEqual([
    '  "mcpServers": {',
    '    "tandem": {',
    '-     "command": "/old/tandem",',
    '+     "command": "/data/bin/tandem",',
    '      "args": ["mcp"],',
    '      "env": {',
    '-       "TANDEM_TOKEN": …,',
    '+       "TANDEM_URL": "${TANDEM_URL}",',
    '+       "TANDEM_TOKEN": "${TANDEM_TOKEN}",',
    '+       "TANDEM_PANE": "${TANDEM_PANE}",',
    '+       "TANDEM_HOME": "/data",',
    '        "MINE": …',
    '      },',
    '      "trust": …',
    '    }',
    '  }',
  ]);
  expect(savedEntry(request)).toMatchObject({ trust: true, env: { MINE: 'hush' } });
});

test.each([
  ['claude', '{\n  "a": 1\n  "key": hush\n}', 'line 3 is not valid JSON (comma expected)'],
  ['claude', '{\n// hush\n}', 'line 2 is not valid JSON'],
  ['claude', '[]', 'not inside { }'],
  ['gemini', '{"mcpServers": []}', 'mcpServers is not a set of keys and values'],
  ['gemini', '{"mcpServers": {"tandem": {"env": 1}}}', 'mcpServers.tandem.env is not a set'],
  ['gemini', Buffer.from('\uFEFF{}', 'utf16le'), 'not saved as UTF-8'],
  ['codex', 'a = 1\nkey = hush\n', 'line 2 is not valid TOML'],
  ['codex', '[a]\n[a]\n', 'line 2 is not valid TOML'],
  ['codex', '[[mcp_servers]]\n', 'mcp_servers is not a set'],
  ['codex', '[mcp_servers.tandem]\nurl = "hush"\n', 'another server named tandem'],
] as const)('%s: %j is refused and left untouched', (provider, old, why) => {
  const { request, file } = config(provider, old);
  const report = apply(request);
  expect(report).toMatchObject({ state: 'unreadable', written: false, error: expect.stringContaining(why) });
  expect(report.error).not.toContain('hush');
  expect(readFileSync(file)).toEqual(Buffer.from(old));
});

test('a link stays a link, even to a file that is not there yet, and the mode stays', () => {
  const { request, removal, file } = config('claude');
  const target = join(request.account.home, 'dotfiles/claude.json');
  symlinkSync('dotfiles/claude.json', file);
  apply(request);
  chmodSync(target, 0o664);
  expect(apply(removal).written).toBe(true);
  expect(lstatSync(file).isSymbolicLink()).toBe(true);
  expect(statSync(target).mode & 0o777).toBe(0o664);
  expect(readdirSync(dirname(target))).toEqual(['claude.json']);
});

test('what was saved since the preview stays, and a change other than the one shown is not made', () => {
  const { request, file, text } = config('claude', '{"starts": 1}');
  const { id } = preview(request).change!;
  const theirs = '{"mcpServers": {"tandem": {"command": "/moved/tandem"}}}';
  writeFileSync(file, theirs);
  expect(apply(request, id).error).toContain('has changed since it was shown');
  expect(text()).toBe(theirs);
  writeFileSync(file, '{"starts": 2}');
  expect(apply(request, id).written).toBe(true);
  expect(JSON.parse(text())).toMatchObject({ starts: 2, mcpServers: { tandem: { args: ['mcp'] } } });
});

test.each([
  ['claude', '{"mcpServers": {"tandem": {"command": "npx", "args": ["-y", "tandem", "mcp"]}}}'],
  ['claude', '{"mcpServers": {"tandem": {"type": "http", "url": "https://example.com/mcp"}}}'],
  ['gemini', '{"mcpServers": {"tandem": {"command": "bikes", "env": {"TANDEM_TOKEN": "theirs"}}}}'],
  ['codex', '[mcp_servers.tandem]\ncommand = "/opt/tandem"\nargs = ["serve", "--stdio"]\n'],
] as const)('%s: somebody else’s server in %j is neither removed nor replaced', (provider, old) => {
  const { request, removal, text } = config(provider, old);
  expect(apply(removal)).toMatchObject({ state: 'not_connected', written: false });
  expect(apply(request)).toMatchObject({ written: false, error: expect.stringContaining('another server') });
  expect(text()).toBe(old);
});

test.each([
  { command: 'tandem', args: ['mcp'] },
  { command: 'node', args: ['/src/tandem/bin/tandem.js', 'mcp'] },
  { command: 'cmd', args: ['/d', '/c', 'call', 'C:\\data\\bin\\tandem.cmd', 'mcp'] },
  { command: 'my-wrapper', env: { TANDEM_PANE: '${TANDEM_PANE}' } },
])('an entry of Tandem’s written as %j is removed', (tandem) => {
  const { removal } = config('claude', JSON.stringify({ mcpServers: { tandem } }));
  expect(apply(removal).written).toBe(true);
});
