import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { applyPatch } from '@shared/patch';
import type { AppState } from '@shared/state';
import { startTandem, type TestTandem } from '@test/support/tandem';
import type { Pane } from '../../workspace/panes/pane';
import { Channel } from './channel';
import { PacedSender } from './paced-sender';

/** As after a trip over the wire. */
const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

/** A page that keeps its state as the real one does, on a connection that can stall and break. */
function openPage({ services }: TestTandem) {
  const received: any[] = [];
  const sink = { ready: true, send: (message: object) => void received.push(asJson(message)), end() {} };
  let sender: PacedSender;
  let channel: Channel | undefined;
  const connect = () => {
    channel?.dispose();
    sender = new PacedSender(sink);
    channel = new Channel(services, (message) => sender.send(message));
  };
  connect();
  onTestFinished(() => channel?.dispose());
  return {
    received,
    connect,
    flush: () => channel?.flush(),
    stall: () => void (sink.ready = false),
    resume: () => {
      sink.ready = true;
      sender.pump();
    },
    state: (): AppState =>
      received.reduce((state, message) => message.state ?? applyPatch(state, message.patch), undefined),
  };
}

const retitle = (pane: Pane, title: string) => pane.shell?.output.write(Buffer.from(`\x1b]0;${title}\x07`));

test("a page's state equals the services' after any changes, stalls and reconnections", async () => {
  const tandem = await startTandem();
  const { panes, workspaces, approvals, notices } = tandem.services;
  const page = openPage(tandem);
  // Some are refused, such as Reopen with nothing closed, and that must leave the two equal too.
  const { owner } = tandem;
  const acts: Record<string, (pane: Pane, other: Pane, text: string) => unknown> = {
    split: ({ id }) =>
      owner.send('POST', 'panes', { view: 'term', command: ['cat'], from: id, edge: 'right' }),
    newTab: () => owner.send('POST', 'panes', { view: 'agent', focus: true }),
    close: ({ id }) => panes.all.length > 1 && owner.send('DELETE', `panes/${id}`),
    reopen: () => owner.send('POST', 'panes/reopen', {}),
    retitle: (pane, _other, text) => retitle(pane, text),
    rename: ({ id }, _other, text) => owner.patch(`panes/${id}`, { title: text, private: text === 'a' }),
    report: ({ id }, _other, text) => owner.post(`panes/${id}/status`, { status: 'done', message: text }),
    swap: (pane, other) => workspaces.swap(pane.id, other.id),
    focus: ({ id }) => workspaces.focus(id),
    moveOut: ({ id }) => workspaces.move(id, { workspace: workspaces.create(tandem.home).id }),
    ask: (pane, _other, summary) => void approvals.ask(pane, { kind: 'tool', summary }),
    answer: (pane) =>
      approvals.of(pane).forEach(({ id }) => approvals.answer({ id, allow: true }, () => true)),
    notice: (_pane, _other, text) => (text ? notices.post('test', 'info', text) : notices.withdraw('test')),
    flush: page.flush,
    stall: page.stall,
    resume: page.resume,
    reconnect: page.connect,
  };
  const step = fc.tuple(
    fc.constantFrom(...Object.values(acts)),
    fc.nat(),
    fc.nat(),
    fc.constantFrom('', 'a', 'b'),
  );
  await tandem.openPane({ command: ['cat'] });
  for (const steps of await fc.sample(fc.array(step, { minLength: 1, maxLength: 10 }), {
    seed: 17,
    numRuns: 60,
  })) {
    for (const [act, pane, other, text] of steps) {
      const { all } = panes;
      await act(all[pane % all.length]!, all[other % all.length]!, text);
    }
    page.resume();
    await vi.waitFor(() => expect(page.state()).toEqual(asJson(tandem.services.state())), {
      timeout: 10_000,
    });
  }
  expect(page.received.filter(({ type }) => type === 'patch').length).toBeGreaterThan(50);
});

test('a title sends only itself, and builds no state and wakes no other service', async () => {
  const tandem = await startTandem();
  const { panes, tracker, changed, watchers } = tandem.services;
  const pane = panes.get(await tandem.openPane({ command: ['cat'] }));
  await tracker.refresh(pane);
  const page = openPage(tandem);
  const work = vi.spyOn(watchers, 'of');
  onTestFinished(changed.on(() => work(pane)));
  for (const title of ['one', 'two', 'three']) retitle(pane, title);
  await expect
    .poll(() => page.received.slice(1))
    .toEqual([{ type: 'patch', patch: { panes: { [pane.id]: { title: ['three'] } } } }]);
  expect(work).not.toHaveBeenCalled();
});
