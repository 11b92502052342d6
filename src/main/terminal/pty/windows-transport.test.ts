// ConPTY and Windows are stand-ins here: these tests check Tandem's side only.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { fakeSystem } from '@test/support/system/fake-system';
import { checkRequest } from './request';
import { WindowsTransport } from './windows-transport';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start() {
  const conpty = {
    pid: () => 7,
    unsent: vi.fn(() => 0),
    ended: vi.fn(() => false),
    onText: vi.fn(),
    onExit: vi.fn(),
    write: vi.fn(),
    resize: vi.fn(),
    setPaused: vi.fn(),
    kill: vi.fn(),
  };
  const events = { bytes: vi.fn(), exit: vi.fn() };
  const transport = new WindowsTransport(conpty, events);
  return {
    conpty,
    events,
    transport,
    print: conpty.onText.mock.calls[0]![0],
    exit: conpty.onExit.mock.calls[0]![0],
  };
}

test('text becomes UTF-8, and input waits until the console is ready and has room', () => {
  const { conpty, events, transport, print } = start();
  transport.input.write(Buffer.from('dir'));
  print('é');
  conpty.unsent.mockReturnValue(1);
  vi.advanceTimersByTime(100);
  expect(conpty.write).not.toHaveBeenCalled();
  conpty.unsent.mockReturnValue(0);
  vi.runAllTimers();
  expect(conpty.write.mock.calls).toEqual([[Buffer.from('dir')]]);
  expect(events.bytes.mock.calls).toEqual([[Buffer.from([0xc3, 0xa9])]]);
});

test('closing kills once, with no signal, and the exit is reported once', () => {
  const { conpty, events, transport, exit } = start();
  transport.close();
  transport.close();
  exit(undefined);
  exit(1);
  expect(conpty.kill.mock.calls).toEqual([[]]);
  expect(events.exit.mock.calls).toEqual([[129]]);
});

test('a pause ends by itself once the process has, so that its last output is read', () => {
  const { conpty, transport } = start();
  transport.setPaused(true);
  vi.advanceTimersByTime(1000);
  expect(conpty.setPaused.mock.calls).toEqual([[true]]);
  conpty.ended.mockReturnValue(true);
  vi.runAllTimers();
  expect(conpty.setPaused.mock.calls).toEqual([[true], [false]]);
});

test('a console whose process has ended is not resized', () => {
  const { conpty, transport } = start();
  conpty.ended.mockReturnValue(true);
  transport.resize({ rows: 1, cols: 1 });
  expect(conpty.resize).not.toHaveBeenCalled();
});

test('a batch file is found, and refuses arguments that cmd would interpret', () => {
  const system = fakeSystem('windows', { programs: ['C:\\bin\\npm.cmd'] });
  const request = { file: 'npm', cwd: system.home, env: { Path: 'C:\\bin' }, size: { rows: 1, cols: 1 } };
  expect(checkRequest(system, { ...request, args: ['run', 'a b'] })).toBe('C:\\bin\\npm.cmd');
  expect(() => checkRequest(system, { ...request, args: ['R&D'] })).toThrow(/batch file/);
});
