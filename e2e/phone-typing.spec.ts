// Typing from a phone, over a network that loses things.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FeedReader } from '../test/support/feed-reader';
import { screenShows } from '../test/support/wait';
import { serve } from './support/agents';
import { openPhone } from './support/browser';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { expectSameScreen, watch } from './support/phone';
import { phoneNetwork } from './support/phone-network';
import { story } from './support/story';

test.describe('typing on a phone', () => {
  const scene = story(async ({ app, withChromium }) => {
    await serve(app);
    const chromium = await withChromium();

    const phone = await openPhone(chromium);
    const network = await phoneNetwork(phone);
    const { pane, box, tap, send, row } = await watch(app, phone, 'type');
    const feed = await FeedReader.open(app.owner, `shells/${pane}/feed?raw=1`);

    return { app, phone, network, pane, box, tap, send, row, feed };
  });

  test("a predictive keyboard's word is typed once", async () => {
    const { app, phone, pane, box, tap } = scene();
    // A predictive keyboard composes the word, commits it at the space, and takes it up again after Backspace.
    const keyboard = await phone.context().newCDPSession(phone);
    const compose = (text: string, replaced = {}) =>
      keyboard.send('Input.imeSetComposition', {
        text,
        selectionStart: text.length,
        selectionEnd: text.length,
        ...replaced,
      });
    await box.tap();
    await compose('l');
    await compose('ls');
    await keyboard.send('Input.insertText', { text: 'ls ' });
    await phone.keyboard.press('Backspace');
    await compose('ls', { replacementStart: 0, replacementEnd: 2 });
    await tap('Type without Enter');
    await expect(box).toHaveValue('');
    await expect(box).toBeFocused();
    await screenShows(app.owner, pane, /^\$ ls$/);
    expect((await app.owner.get(`shells/${pane}/screen`)).cursor.col).toBe(4);
    await tap('Ctrl');
    await tap('Ctrl+U');
  });

  test('the box stays in view above an on-screen keyboard', async () => {
    const { phone, box } = scene();
    // What an on-screen keyboard leaves of the page.
    const whole = phone.viewportSize()!;
    await phone.setViewportSize({ ...whole, height: 420 });
    await expect(box).toBeInViewport({ ratio: 1 });
    await phone.setViewportSize(whole);
  });

  test('text and the key bar drive vim', async () => {
    const { app, phone, pane, tap, send, row } = scene();
    await send('vim -u NONE -N -n notes');
    await expect(row(/"notes"/)).toBeVisible();
    await send('ione');
    await send('two', 'Type without Enter');
    for (const key of ['Up', '4', '7', 'Backspace', '2', 'Esc']) await tap(key);
    await expect(row(/^one42\s*$/)).toBeVisible();
    await expectSameScreen(app, phone, pane);
    await inspect(phone, 'phone-typing');
    await send(':q!');
    await expect(row(/^~/)).toHaveCount(0);
  });

  test('a line whose answer is lost runs once', async () => {
    const { network, send, row } = scene();
    network.lose('answer', 'viewer.input');
    await send('echo once-$((++count))');
    await send('echo total-$count');
    await expect(row(/^total-1$/)).toBeVisible();
  });

  test('a double tap on Send answers only one question', async () => {
    const { phone, box, send, row } = scene();
    await send('read -p "One? " a; read -p "Two? " b; echo "answers-$a-$b"');
    await expect(row(/^One\?/)).toBeVisible();
    await box.fill('y');
    // The second tap comes as soon as the first has been answered, however slow the machine is.
    await phone.getByRole('button', { name: 'Send' }).evaluate(async (button: HTMLElement) => {
      button.click();
      while (document.querySelector<HTMLTextAreaElement>('textarea.field')!.value)
        await new Promise(requestAnimationFrame);
      button.click();
    });
    await send('n');
    await expect(row(/^answers-y-n$/)).toBeVisible();
  });

  test('a password is sent once although its answer is lost, and is asked for again', async () => {
    const { app, phone, network, box, tap, send, row } = scene();
    const ask = 'read -rsp "Password: " word; echo';
    await send(`${ask}; until [ -e go ]; do sleep 0.05; done; ${ask}; echo "got \${#word}"`);
    const form = phone.getByRole('form', { name: 'Password prompt' });
    await form.getByLabel('Password for bash').fill('hunter2-wrong');
    await inspect(phone, 'phone-password');
    network.lose('answer', 'shells.secret');
    await tap('Send');
    await expect(form).toContainText('Sent.');
    await form.getByLabel('Password for bash').fill('hunter2-secret');
    writeFileSync(join(app.home, 'go'), '');
    await expect(form.getByRole('alert')).toContainText('bash asks again');
    await tap('Send');
    await expect(row(/^got 14$/)).toBeVisible();
    await expect(box).toHaveValue('');
  });

  test('the password is in neither the feed nor the data folder', async () => {
    const { app, feed } = scene();
    await feed.carries('got 14');
    expect(feed.bytes.toString()).not.toContain('hunter2');
    feed.close();
    await app.end();
    const stored = readdirSync(app.dataFolder)
      .map((name) => join(app.dataFolder, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
      .map((path) => readFileSync(path, 'latin1'))
      .join();
    expect([stored.includes('got 14'), stored.includes('hunter2')]).toEqual([true, false]);
  });
});

test('after a long break a phone says what became of its text, and types nothing late', async ({
  unstarted: app,
  chromium,
}) => {
  await serve(app);
  const phone = await openPhone(chromium);
  const network = await phoneNetwork(phone);
  const { box, tap, send, row } = await watch(app, phone, 'type');
  const sendAndLose = async (what: 'call' | 'answer') => {
    await box.fill(`all+=${what}-`);
    network.lose(what, 'viewer.input', { staysDown: true });
    await tap('Send');
    await expect(phone.getByRole('alert')).toContainText('may have arrived');
    await tap('Send');
    await inspect(phone, `phone-lost-${what}`);
    network.mend();
  };
  await sendAndLose('answer');
  await expect(phone.getByRole('alert')).toContainText('did arrive');
  await expect(box).toHaveValue('');
  await sendAndLose('call');
  await expect(phone.getByRole('alert')).toContainText('Not sent');
  await expect(box).toHaveValue('all+=call-');
  await send('echo "<$all>"');
  await expect(row(/^<answer->$/)).toBeVisible();
});

test('a phone watches and types through a proxy that passes no WebSocket', async ({
  unstarted: app,
  chromium,
}) => {
  await serve(app);
  const phone = await openPhone(chromium);
  await phone.routeWebSocket(/./, (socket) => socket.close());
  const { send, row } = await watch(app, phone, 'type');
  await send('seq -f %080g 5000; echo plain-$((6 * 7))');
  await expect(row(/^plain-42$/)).toBeVisible();
});
