// The tables here are stand-ins, for situations that cannot safely be set up with real processes.
import { expect, test } from 'vitest';
import { Ownership, type OwnershipQuery } from './ownership';
import type { ProcessInfo } from './process-info';

const row = (pid: number, parent: number, rest: Partial<ProcessInfo> = {}): ProcessInfo => ({
  pid,
  parent,
  group: pid,
  session: pid,
  name: 'job',
  command: 'job',
  marker: undefined,
  started: pid,
  hasTerminal: true,
  ignoresHangup: false,
  ...rest,
});
const APP = [row(1, 0), row(100, 1)];
const SHELL = row(200, 100);

function finder(query: Partial<OwnershipQuery> = {}) {
  const owners = [{ marker: 'm', pid: 200 }];
  const ownership = new Ownership({ self: 100, owners, spared: ['tmux', 'gnome-text-editor'], ...query });
  return (...table: ProcessInfo[]) => ownership.find(table).map(({ info }) => info.pid);
}

test('an app started from a pane of its last run spares itself, its ancestors and its children', () => {
  const marker = 'm';
  const line = [row(1, 0), row(50, 1, { marker }), row(100, 50, { marker }), row(101, 100, { marker })];
  expect(finder({ owners: [{ marker }] })(...line, row(102, 100), row(60, 50, { marker }))).toEqual([60]);
});

test('an app that runs under tmux still ends its shells’ jobs', () => {
  const table = [row(50, 1, { name: 'tmux: server' }), row(100, 50), SHELL, row(201, 200)];
  expect(finder()(...table)).toEqual([200, 201]);
});

test('a spared name counts only once it has left the terminal, and must match whole', () => {
  const jobs = [
    row(201, 200, { name: 'tmux: client', session: 200 }),
    row(202, 200, { name: 'tmuxinator' }),
    row(203, 200, { name: 'gnome-text-edit' }),
    row(204, 200, { name: 'gnome-text-edit', session: 200, ignoresHangup: true }),
  ];
  expect(finder()(...APP, SHELL, ...jobs)).toEqual([200, 201, 202]);
});

test('a marked process does not condemn a session that it merely joined', () => {
  expect(finder()(...APP, row(30, 1, { session: 20 }), row(300, 30, { session: 20, marker: 'm' }))).toEqual([
    300,
  ]);
});

test('a shell’s pid that another process has taken leads nowhere', () => {
  expect(finder()(...APP, row(200, 1), row(201, 200, { session: 200 }))).toEqual([]);
  const find = finder();
  expect(find(...APP, SHELL)).toEqual([200]);
  expect(find(...APP, row(200, 100, { started: 999 }))).toEqual([]);
});

test('verdicts outlast the parents that they came from', () => {
  const find = finder({ keep: [202] });
  expect(find(...APP, SHELL, row(201, 200), row(202, 200), row(203, 202, { marker: 'm' }))).toEqual([
    200, 201,
  ]);
  expect(find(...APP, row(201, 1), row(203, 1, { marker: 'm' }))).toEqual([201]);
});
