import { expect, test, vi } from 'vitest';
import { stopClock } from '@test/support/clock';
import { PROMPT, startTandem } from '@test/support/tandem';
import { until } from '@test/support/wait';

/** The tracker's pause between two looks at a program that goes on printing. */
const STEADY_MS = 800;

/** A pane whose first program, `sed`, has had the terminal for so long that it is seldom looked at. */
async function withSettledProgram(line: string) {
  const tandem = await startTandem();
  const id = await tandem.openPane();
  const { panes, tracker } = tandem.services;
  const [pane, shell] = [panes.get(id), tandem.shell(id)];
  const looksFind = (name: string | undefined) =>
    until(
      () => tracker.refresh(pane),
      () => tracker.foregroundOf(pane)?.name === name,
    );
  await tandem.shows(id, PROMPT);
  const clock = stopClock();
  await tandem.type(id, `${line}\r`);
  await looksFind('sed');
  clock.advance(4000);
  await tracker.refresh(pane);
  return { tandem, id, pane, shell, tracker, looksFind };
}

test('a title that a program set after the last look goes when its command ends', async () => {
  const { tandem, id, pane, tracker, looksFind } = await withSettledProgram(
    String.raw`sed -n 's/.*/\x1b]2;step &\x07/p; q'`,
  );
  await tandem.type(id, '9\r');
  await tandem.shows(id, PROMPT);
  await looksFind(undefined);
  expect(tracker.titleOf(pane)).toBe('bash');
});

test('a program that goes on printing is not looked up again, until it has exited', async () => {
  const { tandem, pane, shell, tracker } = await withSettledProgram('sed q; cat');
  const refresh = vi.spyOn(tracker, 'refresh');
  // A quick look leaves only the last one pending, which output puts off.
  shell.commands.changed.emit();
  await until(() => refresh.mock.calls.length, Boolean);
  const looksAfterOutput = (): number => {
    refresh.mockClear();
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    shell.printed.emit();
    vi.advanceTimersByTime(STEADY_MS);
    vi.useRealTimers();
    return refresh.mock.calls.length;
  };
  expect(looksAfterOutput()).toBe(0);
  const { pid } = tracker.foregroundOf(pane)!;
  // bash says nothing of this signal.
  process.kill(pid, 'SIGPIPE');
  await until(
    () => tandem.options.system.signal(pid, 0),
    (there) => !there,
  );
  expect(looksAfterOutput()).toBe(1);
});
