import { expect, test, vi } from 'vitest';
import { requestFor } from '@shared/api/request';
import { Signal } from '@shared/signal';
import { install, route, summaryOf, turn } from '@test/support/extensions/folder';
import { startTandem, TestTandem } from '@test/support/tandem';
import { TIME_LIMITS } from './activation';

const THROW = `{ throw new Error('Oh no') }`;
const tool = (run: string) =>
  `tandem.addTool({ name: 'note', description: 'x', input: { type: 'object' }, run: ${run} });`;

/** Something that the test and its extension both reach. */
function shared(): any {
  const value = {};
  vi.stubGlobal('shared', value);
  return value;
}

test('one that throws in a route, a tool, a subagent or its page is turned off, and all that it added is undone', async () => {
  const tandem = await startTandem();
  const seen = Object.assign(shared(), { cleanUps: 0 });
  const pane = await tandem.openPane({ view: 'agent' });
  const { owner } = tandem;
  await install(
    tandem,
    `${route('/throw', THROW)} ${route('/bigint', '({ n: 1n })')} ${tool(`async () => ${THROW}`)}
     ${route('/hang', 'new Promise(() => (shared.signal = request.signal))')}
     tandem.setStatus('${pane}', 'Busy'); shared.api = tandem; return () => { shared.cleanUps++ };`,
  );
  const throwing = () => Promise.reject(new Error('Oh no'));
  const toSubagent = (operation: 'subagents.input' | 'subagents.stop') => {
    const { id } = seen.api.announceSubagent(pane, { label: 'Helper', messages: throwing, stop: throwing });
    const { method, path, body } = requestFor(operation, { pane, agent: id, text: 'Hello' });
    return owner.send(method, path, body);
  };
  const failures: [string, () => Promise<{ status: number }>, number][] = [
    ['Oh no', () => owner.send('GET', '/api/x/notes/throw'), 500],
    ['BigInt', () => owner.send('GET', '/api/x/notes/bigint'), 500],
    ['Oh no', () => tandem.agent(pane).send('POST', 'agent-tools/note'), 500],
    ['Oh no', () => toSubagent('subagents.input'), 409],
    ['Oh no', () => toSubagent('subagents.stop'), 409],
    [
      'In the page',
      () => owner.send('POST', 'extensions/notes/failure', { ...summaryOf(tandem), error: 'In the page' }),
      200,
    ],
  ];
  for (const [index, [error, cause, status]] of failures.entries()) {
    expect((await turn(tandem, true)).error).toBeUndefined();
    expect(tandem.services.notices.all).toEqual([]);
    seen.signal = undefined;
    const hanging = owner.send('GET', '/api/x/notes/hang');
    await expect.poll(() => seen.signal).toBeDefined();
    expect((await cause()).status).toBe(status);
    expect((await hanging).status).toBe(409);
    expect(seen.signal.aborted).toBe(true);
    expect(summaryOf(tandem)).toMatchObject({ state: 'off', error: expect.stringContaining(error) });
    expect(tandem.services.notices.all).toMatchObject([{ text: expect.stringContaining(error) }]);
    await expect.poll(() => tandem.services.state().panes[pane]!.statuses).toEqual([]);
    expect(seen.cleanUps).toBe(index + 1);
  }

  seen.api.setStatus(pane, 'Late');
  seen.api.addTool({ name: 'late', description: 'x', input: { type: 'object' }, run: () => '' });
  await expect(seen.api.call('panes.close', { id: pane })).rejects.toMatchObject({ status: 409 });
  expect(tandem.services.state().panes[pane]!.statuses).toEqual([]);
  expect((await owner.get('agent-tools')).tools).toEqual([]);
  await tandem.restart();
  expect(summaryOf(tandem)).toMatchObject({ state: 'off', error: 'In the page' });
});

test("a stray error turns off the extension in its stack, but not for an earlier run's or anyone else's", async () => {
  const tandem = new TestTandem();
  const stray = (tandem.options.strayErrors = new Signal<unknown>());
  await tandem.start();
  const seen = shared();
  const { generation } = await install(tandem, `shared.error = () => new Error('Stray');`);
  const earlier = seen.error;
  await turn(tandem, false);
  await turn(tandem, true);
  for (const error of [earlier(), new Error('Of the app'), undefined]) stray.emit(error);
  await tandem.owner.post('extensions/notes/failure', { generation, error: 'Of an earlier page' });
  expect(summaryOf(tandem)?.state).toBe('on');
  stray.emit(seen.error());
  expect(summaryOf(tandem)).toMatchObject({ state: 'off', error: 'Stray' });
});

test('a start that hangs is given up on, and cleaned up after if it ever ends', async () => {
  const tandem = new TestTandem();
  const limits = (tandem.options.extensionLimits = { ...TIME_LIMITS });
  await tandem.start();
  const seen = shared();
  await install(tandem, `${tool('() => ""')} await shared.hold?.(); return () => { shared.cleaned = true };`);
  await turn(tandem, false);
  const held = Promise.withResolvers<void>();
  // The clock is the test's, so that the limit passes only once the extension is waiting.
  const timers = vi.spyOn(globalThis, 'setTimeout');
  limits.startMs = 77_000;
  Object.assign(seen, {
    cleaned: false,
    hold() {
      // What the next start would find, had it frozen the process here.
      seen.stored = tandem.rows(`SELECT state, error FROM extensions WHERE name = 'notes'`);
      timers.mock.calls.find(([, ms]) => ms === limits.startMs)![0]();
      return held.promise;
    },
  });
  expect(await turn(tandem, true)).toMatchObject({ state: 'off', error: 'It did not start within 77 s.' });
  expect(seen.stored).toEqual([{ state: 'off', error: 'Tandem ended while this extension was starting.' }]);
  expect((await tandem.owner.get('agent-tools')).tools).toEqual([]);
  held.resolve();
  await expect.poll(() => seen.cleaned).toBe(true);
});

test('a clean-up may call operations, and one that throws or hangs stops neither the undoing nor a quit', async () => {
  const tandem = new TestTandem();
  const limits = (tandem.options.extensionLimits = { ...TIME_LIMITS });
  await tandem.start();
  const seen = shared();
  await install(
    tandem,
    `${tool('() => ""')} return async () => { shared.list = await tandem.call('panes.list'); ${THROW} };`,
  );
  expect(await turn(tandem, false)).toMatchObject({ state: 'off', error: 'Oh no' });
  expect(seen.list.panes).toEqual([]);
  expect((await tandem.owner.get('agent-tools')).tools).toEqual([]);

  await install(tandem, `return () => new Promise(() => {});`);
  limits.cleanUpMs = 10;
  await tandem.restart();
  expect(tandem.reports.at(-1)).toContain('did not finish its clean-up');
  expect(summaryOf(tandem)?.state).toBe('on');
});

test('a syntax error is shown with the name of the server half', async () => {
  const tandem = await startTandem();
  await expect(install(tandem, '', {}, { 'server.js': `JSON.parse('{')` })).rejects.toThrow(
    'server.js did not load: ',
  );
});
