// ConPTY and Windows are stand-ins here: these tests check Tandem's side only. `npm run test:windows` has the rest.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { WindowsTransport } from './windows-transport';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function start() {
  const conpty = {
    pid: vi.fn(() => 7),
    unsent: vi.fn(() => 0),
    onText: vi.fn(),
    onEnded: vi.fn(),
    onClosed: vi.fn(),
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
    end: conpty.onEnded.mock.calls[0]![0],
    closeConsole: conpty.onClosed.mock.calls[0]![0],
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

test('closing kills once, and the exit is reported once', () => {
  const { conpty, events, transport, end, closeConsole } = start();
  transport.close();
  transport.close();
  end(1);
  closeConsole(1);
  vi.runAllTimers();
  expect(conpty.kill.mock.calls).toEqual([[]]);
  expect(events.exit.mock.calls).toEqual([[1]]);
});

test('a console that is closed before its process starts has ended too', async () => {
  const { conpty, events, transport } = start();
  conpty.pid.mockReturnValue(0);
  transport.close();
  await Promise.resolve();
  expect(events.exit.mock.calls).toEqual([[129]]);
});

test('the exit code is waited for when the console closes first', () => {
  const { events, end, closeConsole } = start();
  closeConsole(undefined);
  end(3);
  vi.runAllTimers();
  expect(events.exit.mock.calls).toEqual([[3]]);
});

test('when another program holds the console, the last output is read and the console is closed', () => {
  const { conpty, events, transport, print, end } = start();
  transport.setPaused(true);
  end(4);
  transport.setPaused(true);
  transport.resize({ rows: 1, cols: 1 });
  for (let turn = 0; turn < 30; turn++) {
    vi.advanceTimersByTime(100);
    print('more');
  }
  expect(conpty.setPaused.mock.calls).toEqual([[true], [false]]);
  expect(conpty.resize).not.toHaveBeenCalled();
  expect(events.bytes).toHaveBeenCalledTimes(20);
  expect([events.exit.mock.calls, conpty.kill.mock.calls]).toEqual([[[4]], [[]]]);
});

test('a console that is slow to connect still gives what a short program printed', () => {
  const { events, print, end } = start();
  end(0);
  vi.advanceTimersByTime(1000);
  print('all');
  vi.advanceTimersByTime(400);
  expect([events.bytes.mock.calls, events.exit.mock.calls]).toEqual([[[Buffer.from('all')]], [[0]]]);
});
