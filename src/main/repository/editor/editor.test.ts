import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Environment } from '@system/system';
import { fakeSystem } from '@test/support/system/fake-system';
import { scratchFolder } from '@test/support/system/scratch';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';
import { editorCommand } from './command';
import { locateFile } from './locate';

const PLACE = { file: '/src/a {line}.ts', line: 7, column: 3 };

function choose(installed: string[], env: Environment = {}, setting: string[] = []) {
  const system = fakeSystem('linux', { programs: installed.map((name) => `/bin/${name}`) });
  const { program, args, windowed } = editorCommand(system, { PATH: '/bin', ...env }, setting, PLACE);
  return [windowed ? 'window' : 'pane', program, ...args];
}

test('the setting comes first, then VISUAL, EDITOR, an editor with a window, and one without', () => {
  const all = ['mine', 'nano', 'hx', 'code', 'vi'];
  const env = { VISUAL: 'nano -w', EDITOR: 'hx' };
  expect(choose(all, env, ['mine', '{file}@{line}'])).toEqual(['pane', '/bin/mine', `${PLACE.file}@7`]);
  expect(choose(all, env)).toEqual(['pane', '/bin/nano', '-w', '+7,3', PLACE.file]);
  expect(choose(all, { ...env, VISUAL: 'gone' })).toEqual(['pane', '/bin/hx', `${PLACE.file}:7:3`]);
  expect(choose(all)).toEqual(['window', '/bin/code', '--goto', `${PLACE.file}:7:3`]);
  expect(choose(['vi'])).toEqual(['pane', '/bin/vi', '+7', PLACE.file]);
});

test('an editor whose path has a space is found, quoted or not', () => {
  for (const EDITOR of ['/bin/my ed', '"/bin/my ed"', String.raw`/bin/my\ ed`])
    expect(choose(['my ed'], { EDITOR })).toEqual(['pane', '/bin/my ed', PLACE.file]);
});

test('with no editor, the error names the setting', () => {
  expect(() => choose([])).toThrow('editor.command');
  expect(() => choose(['vi'], {}, ['gone'])).toThrow('editor.command names "gone"');
});

test('on Windows a printed path reaches a network share only if the shell is on it', () => {
  const file = '\\\\server\\share\\a.ts';
  const system = fakeSystem('windows', { files: [file] });
  expect(locateFile(system, 'C:\\src', file)).toBeUndefined();
  expect(locateFile(system, '\\\\server\\share', 'a.ts')).toBe(file);
});

test("a relative path opens from the shell's current directory, in a pane at that line", async () => {
  const tandem = await startTandem({ env: { EDITOR: 'vim -u NONE -N -n --cmd "set ruler"' } });
  mkdirSync(join(tandem.home, 'src'));
  writeFileSync(join(tandem.home, 'src/-a $(b).txt'), 'one\ntwo\nthree\n');
  const shell_id = await tandem.openPane();
  await tandem.shows(shell_id, PROMPT);
  await tandem.type(shell_id, 'cd src; echo mov""ed\r');
  await tandem.shows(shell_id, 'moved');
  const opened = await tandem.owner.post('editor/open', {
    path: '-a $(b).txt',
    line: 3,
    column: 2,
    shell_id,
  });
  expect(await tandem.shows(opened.block_id, '3,2')).toContain('three');

  const missing = await tandem.owner.send('POST', 'editor/open', { path: '.', shell_id });
  expect(missing.status).toBe(404);
  const byAgent = await tandem.agent(shell_id).send('POST', 'editor/open', { path: '-a $(b).txt', shell_id });
  expect(byAgent.status).toBe(403);
});

test('an editor with a window starts without a pane', async () => {
  const code = join(scratchFolder(), 'code');
  writeFileSync(code, '#!/bin/sh\necho "$@" > "$0.tmp"; mv "$0.tmp" "$0.args"\n', { mode: 0o755 });
  const tandem = await startTandem({ settings: { 'editor.command': [code] } });
  expect(await tandem.owner.post('editor/open', { path: code, line: 2 })).toEqual({ block_id: null });
  await until(() => existsSync(`${code}.args`), Boolean);
  expect(readFileSync(`${code}.args`, 'utf8')).toBe(`--goto ${code}:2:1\n`);
});
