// The real link and its carriers, through a relay, against a real Tandem.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import type { PageKind } from '@shared/channel';
import { NotSent, Unanswered } from '@shared/client/link';
import { FRAME_BYTES, PULSE_MS } from '@shared/link';
import { Relay } from '@test/support/relay';
import { PROMPT, startTandem } from '@test/support/tandem';
import { browserLink } from './browser-link';

async function signedIn(upgrades: Relay['upgrades'], kind: PageKind = 'workspace') {
  const tandem = await startTandem();
  const pane = await tandem.openPane();
  await tandem.shows(pane, PROMPT);
  const { code } = await tandem.owner.post('pairing', { grant: 'owner', local: true });
  const { token, device_id } = await tandem.owner.post('/agentmux/viewer/pair', { code, device_name: 'A' });
  const relay = await new Relay(Number(new URL(tandem.owner.origin).port)).start();
  relay.upgrades = upgrades;

  const document = Object.assign(new EventTarget(), { hidden: false, hasFocus: () => true });
  const { fetch } = globalThis;
  let closed = false;
  vi.stubGlobal('document', document);
  vi.stubGlobal('addEventListener', () => undefined);
  vi.stubGlobal('location', { origin: relay.origin });
  vi.stubGlobal('localStorage', { getItem: () => token });
  vi.stubGlobal('fetch', (path: string, options: RequestInit) =>
    closed
      ? Response.json({ error: 'The test is over.' }, { status: 401 })
      : fetch(relay.origin + path, options),
  );
  const link = browserLink(kind);
  const ended = link.run();
  // No test waits out the pauses between tries.
  link.state.subscribe(() => setTimeout(() => relay.reachable && link.retryNow(), 10));
  const setHidden = (hidden: boolean) => {
    document.hidden = hidden;
    document.dispatchEvent(new Event('visibilitychange'));
  };
  onTestFinished(async () => {
    closed = true;
    relay.stop();
    setHidden(false);
    link.retryNow();
    await ended;
  });

  let output = '';
  link.messages.on((message) => {
    if (message.type !== 'feed' || !('data' in message.event)) return;
    output += Buffer.from(message.event.data).toString('latin1');
    link.send({ type: 'ack', view: 1, bytes: message.event.data.length });
  });
  if (kind === 'workspace') {
    link.send({ type: 'attach', view: 1, shell: pane });
    link.send({ type: 'show', view: 1, size: { rows: 24, cols: 80 } });
  }
  const becomes = (phase: string) => expect.poll(() => link.state.getState().phase).toBe(phase);
  await becomes('live');
  if (kind === 'workspace') await expect.poll(() => output).toContain('$');
  return {
    tandem,
    pane,
    relay,
    link,
    token,
    device: device_id,
    becomes,
    setHidden,
    output: () => output,
    type: (data: string) => link.send({ type: 'input', view: 1, data }),
    paneCount: () => tandem.services.panes.all.length,
    posted: () => relay.requests.some((request) => request.startsWith('POST')),
    /** Cuts every connection, and lets no new one through. */
    goAway: async () => {
      relay.reachable = false;
      relay.cut();
      await becomes('broken');
    },
    comeBack: async () => {
      relay.reachable = true;
      link.retryNow();
      await becomes('live');
    },
  };
}

describe.each([
  ['a WebSocket', 'pass'],
  ['events and posts', 'strip'],
] as const)('over %s', (_name, upgrades) => {
  test('that carrier is the one used, also after a break, and no address holds the token', async () => {
    const { relay, token, type, output, posted, goAway, comeBack } = await signedIn(upgrades);
    await goAway();
    await comeBack();
    type('echo $((6*7))\r');
    await expect.poll(output).toContain('42');
    expect(posted()).toBe(upgrades === 'strip');
    expect(relay.requests.join()).not.toContain(token);
  });

  test('keys arrive once and in order, whether they or their confirmation are lost', async () => {
    const { tandem, pane, relay, link, type } = await signedIn(upgrades);
    type('echo ');
    for (const [round, way] of (['up', 'down', 'down', 'up'] as const).entries()) {
      await expect.poll(() => link.holdsKeys).toBe(false);
      relay.losing = way;
      for (const key of `${round}ab`) type(key);
      await expect.poll(() => relay.lost).toBeGreaterThan(0);
      relay.cut();
      type('-');
    }
    type('\r');
    expect(await tandem.shows(pane, /\n\$$/)).toBe('$ echo 0ab-1ab-2ab-3ab-\n0ab-1ab-2ab-3ab-\n$');
  });

  test('a long paste that is cut on its way arrives whole', async () => {
    const { tandem, pane, relay, type } = await signedIn(upgrades);
    const text = Array.from({ length: 60_000 }, (_, line) => `${line} "👍"\n`).join('');
    type(`stty raw -echo; echo rea""dy; head -c ${Buffer.byteLength(text)} > pasted; echo do""ne\r`);
    await tandem.shows(pane, 'ready');
    relay.losing = 'down';
    type(text);
    await expect.poll(() => relay.lost).toBeGreaterThan(0);
    relay.cut();
    await tandem.shows(pane, 'done');
    expect(readFileSync(join(tandem.home, 'pasted'), 'utf8') === text).toBe(true);
  });

  test('output of any length and of any bytes arrives as it was printed', async () => {
    const { type, output } = await signedIn(upgrades);
    type(String.raw`printf '<\377\n%0${3 * FRAME_BYTES}d>' 7` + '\r');
    await expect.poll(() => output().includes(`<\xff\r\n${'7'.padStart(3 * FRAME_BYTES, '0')}>`)).toBe(true);
  });

  test('a call whose answer is lost is made once, and answered', async () => {
    const { relay, link, paneCount } = await signedIn(upgrades);
    relay.losing = 'down';
    const opened = link.call('panes.create', { view: 'term' });
    await expect.poll(paneCount).toBe(2);
    relay.cut();
    expect(await opened).toMatchObject({ view: 'term' });
    expect(paneCount()).toBe(2);
  });

  test('a call that has run out of time is not sent again, and says whether it arrived', async () => {
    const { relay, link, paneCount } = await signedIn(upgrades);
    const outcomes = [];
    for (const way of ['up', 'down'] as const) {
      const patience = new AbortController();
      await link.call('panes.list', {});
      link.send({ type: 'input', view: 1, data: ' ' });
      await expect.poll(() => link.holdsKeys).toBe(false);
      relay.losing = way;
      const call = link.call('panes.create', { view: 'term' }, patience.signal);
      await expect.poll(() => (way === 'up' ? relay.lost > 0 : paneCount() === 2)).toBe(true);
      patience.abort();
      relay.cut();
      outcomes.push(await call.catch((error: unknown) => error));
    }
    expect(outcomes).toEqual([expect.any(NotSent), expect.objectContaining({ view: 'term' })]);
    expect(paneCount()).toBe(2);
  });

  test('during a break a call is refused, unless it says that it can wait', async () => {
    const { link, goAway, comeBack, paneCount } = await signedIn(upgrades);
    await goAway();
    await expect(link.call('panes.create', { view: 'term' })).rejects.toThrow(NotSent);
    await expect(link.call('panes.create', { view: 'term' }, AbortSignal.timeout(1))).rejects.toThrow(
      NotSent,
    );
    const waiting = link.call('panes.create', { view: 'term' }, new AbortController().signal);
    await comeBack();
    await waiting;
    expect(paneCount()).toBe(2);
  });

  test('after a restart, what was waiting reaches no new shell, and the view goes on', async () => {
    const { tandem, pane, relay, link, type, output, goAway, comeBack, paneCount } = await signedIn(upgrades);
    const forgotten: boolean[] = [];
    link.forgotten.on((keysDropped) => forgotten.push(keysDropped));
    relay.losing = 'down';
    const call = link.call('panes.create', { view: 'term' }).catch((error: unknown) => error);
    await expect.poll(paneCount).toBe(2);
    await goAway();
    type('echo stale\r');
    await tandem.restart();
    await comeBack();
    expect(await call).toBeInstanceOf(Unanswered);
    expect(forgotten).toEqual([true]);
    type('echo fre""sh\r');
    await expect.poll(output).toContain('fresh');
    expect(await tandem.shows(pane, 'fresh')).not.toContain('stale');
    expect(paneCount()).toBe(2);
  });

  test('a message that cannot be used costs neither the stream nor the keys behind it', async () => {
    const { link, type, output } = await signedIn(upgrades);
    let streams = 0;
    link.opened.on(() => streams++);
    link.send({ type: 'appearance', appearance: { cursor: 'no colour' } });
    type('echo $((6*7))\r');
    await expect.poll(output).toContain('42');
    expect(streams).toBe(0);
  });

  test('a lower grant ends the workspace', async () => {
    const { tandem, device, becomes } = await signedIn(upgrades);
    await tandem.owner.patch(`devices/${device}`, { grant: 'type' });
    await becomes('lowered');
  });

  test('revoking ends a page', async () => {
    const { tandem, device, becomes } = await signedIn(upgrades, 'phone');
    await tandem.owner.delete(`devices/${device}`);
    await becomes('unknown');
  });

  test('a hidden phone page holds nothing open, and comes back when it shows', async () => {
    const { tandem, pane, device, link, setHidden, becomes } = await signedIn(upgrades, 'phone');
    const watchers = () => tandem.services.state().watchers[pane];
    link.send({ type: 'watch', view: 1, shell: pane });
    await expect.poll(watchers).toEqual([device]);
    setHidden(true);
    await expect.poll(watchers).toEqual([]);
    await becomes('broken');
    setHidden(false);
    await becomes('live');
  });
});

test('a proxy that never answers an upgrade gets events and posts', async () => {
  const { posted } = await signedIn('ignore');
  expect(posted()).toBe(true);
});

test('a connection that goes silent is replaced, and the keys that went into it arrive', async () => {
  const timers = vi.spyOn(globalThis, 'setTimeout');
  const { relay, type, output } = await signedIn('pass');
  relay.losing = 'up';
  type('echo $((6*7))\r');
  await expect.poll(() => relay.lost).toBeGreaterThan(0);
  relay.losing = undefined;
  const [silenceEnds] = timers.mock.calls.findLast(([due]) => due.name === 'awaitSilence')!;
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + 2.5 * PULSE_MS);
  silenceEnds();
  await expect.poll(output).toContain('42');
});
