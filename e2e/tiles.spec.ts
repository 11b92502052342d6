// Attachments as a person handles them: in the composer, the queue, the transcript and a terminal.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Locator } from '@playwright/test';
import { encode } from 'iconv-lite';
import { makeDocx, makePdf } from '../test/support/attachments/documents';
import { HEIC, screenshot } from '../test/support/attachments/images';
import { japanesePdf } from '../test/support/attachments/pdfs';
import type { App } from './support/app';
import { conversationOf } from './support/conversation';
import { expect, test } from './support/fixtures';
import { inspect } from './support/inspect';
import { story } from './support/story';

const NOTES = `<b>Not bold</b>\n${'A line of notes.\n'.repeat(20_000)}`;

const FOUR = [/^1 Pasted .*\.png ready$/, '2 spec.pdf ready', '3 plan.docx ready', '4 notes.txt ready'];

function copyImage(app: App, text?: string) {
  return app.electron.evaluate(
    ({ clipboard, ClipboardItem, nativeImage }, copied) => {
      const png = Buffer.from(copied.png, 'base64');
      // The tests also run on releases of Electron from before `ClipboardItem`.
      if (!ClipboardItem)
        return clipboard.write({
          image: nativeImage.createFromBuffer(png),
          ...(copied.text && { text: copied.text }),
        } as never);
      const image = new Blob([png], { type: 'image/png' });
      return clipboard.write([
        new ClipboardItem({ 'image/png': image, ...(copied.text && { 'text/plain': copied.text }) }),
      ]);
    },
    { png: screenshot(640, 400).toString('base64'), text },
  );
}

/** Each of a list's tiles, as `NUMBER NAME STATE`. */
function expectTiles(list: Locator, wanted: (string | RegExp)[]) {
  const read = () =>
    list.locator('li').evaluateAll((items) =>
      items.map((item) => {
        const words = [...item.querySelectorAll('.tile-number, .tile-name')].map((each) => each.textContent);
        return [...words, item.dataset.state].join(' ');
      }),
    );
  return expect
    .poll(read)
    .toEqual(wanted.map((each) => (each instanceof RegExp ? expect.stringMatching(each) : each)));
}

/** The agent pane. */
let id: string;

const scene = story(async ({ app, withPuppet }) => {
  const puppet = await withPuppet();
  const file = (name: string, content: string | Buffer = name) => {
    const path = join(app.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  };
  const ui = () => {
    const pane = app.pane(id);
    const { log, composer: box } = conversationOf(app, id);
    const [tray, sent] = [pane.locator('.composer'), log].map((part) =>
      part.getByRole('list', { name: 'Attachments' }),
    );
    return {
      pane,
      log,
      box,
      alert: pane.getByRole('alert'),
      tray: tray!,
      sent: sent!,
      dialog: app.page.getByRole('dialog'),
    };
  };

  const drop = async (files: string[]) => {
    const cdp = await app.page.context().newCDPSession(app.page);
    const { x, y } = (await ui().log.boundingBox())!;
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      if (type === 'drop') await expect(app.page.getByText('Drop files or folders')).toBeVisible();
      const data = { items: [], files, dragOperationsMask: 1 };
      await cdp.send('Input.dispatchDragEvent', { type, x: x + 50, y: y + 20, data });
    }
  };
  const notes = file('notes.txt', NOTES);
  await app.launch();
  return { app, puppet, notes, file, ui, drop };
});

test('an image pasted into a terminal is typed as a path', async () => {
  const { app } = scene();
  const shell = await app.focusedShell();
  await copyImage(app);
  await app.page.keyboard.type('head -c4 ');
  await app.shortcut('V');
  await app.shows(shell, /attachments/);
  await app.press('Enter');
  await app.shows(shell, /PNG/);
});

test('a pasted image is attached, unless text was copied with it', async () => {
  const { app, ui } = scene();
  id = (await app.owner.post('panes', { view: 'agent', provider: 'puppet', focus: true })).block_id;
  const { box, tray } = ui();
  await expect(box).toBeFocused();
  await app.press('ControlOrMeta+V');
  await expectTiles(tray, FOUR.slice(0, 1));
  await copyImage(app, 'Compare these');
  await app.press('ControlOrMeta+V');
  await expect(box).toHaveValue('Compare these');
});

test('picked and dropped files become tiles, and what is left out is named', async () => {
  const { app, notes, file, ui, drop } = scene();
  const { pane, tray, alert } = ui();
  await pane
    .getByLabel('Attach files')
    .setInputFiles([file('spec.pdf', await makePdf(3)), file('plan.docx', makeDocx('The plan'))]);
  for (const name of ['app/.git/HEAD', 'app/node_modules/x', 'app/src/b.ts', 'app/a.md']) file(name);
  const pipe = join(app.home, 'pipe');
  execFileSync('mkfifo', [pipe]);
  await drop([notes, join(app.home, 'app'), notes, pipe]);
  await expectTiles(tray, [...FOUR, '5 app/a.md ready', '6 app/src/b.ts ready', '7 pipe failed']);
  await expect(alert).toContainText('app/.git, app/node_modules. Already attached: notes.txt.');
  await expect(tray).toContainText(/3 pages.*pipe is not an ordinary file/);
  await expect(tray.locator('img')).not.toHaveJSProperty('naturalWidth', 0);
});

test('a tile that failed stops the message, and can be retried', async () => {
  const { app, file, ui } = scene();
  const { tray, alert } = ui();
  const pipe = join(app.home, 'pipe');
  await app.press('Enter');
  await expect(alert.first()).toContainText('pipe could not be attached');
  await inspect(app.page, 'tiles-composer', '.composer');
  rmSync(pipe);
  file('pipe');
  await tray.getByRole('button', { name: 'Retry pipe' }).click();
  await tray.getByRole('button', { name: 'Remove app/a.md' }).click();
  await expectTiles(tray, [...FOUR, '5 app/src/b.ts ready', '6 pipe ready']);
});

test('the arrow keys go from one preview to the next', async () => {
  const { app, ui } = scene();
  const { tray, dialog } = ui();
  await tray.getByRole('button', { name: /^1 Pasted/ }).press('Enter');
  await expect(dialog.getByRole('img', { name: 'Pasted' })).toHaveJSProperty('naturalWidth', 640);
  await app.press('ArrowRight', 'ArrowRight');
  await expect(dialog).toContainText('The plan');
  await app.press('ArrowRight');
  await expect(dialog).toContainText(/4\. notes\.txt<b>Not bold<\/b>.*Only the first/s);
  await inspect(app.page, 'tiles-preview', '.preview');
});

test('Delete removes tiles', async () => {
  const { app, ui } = scene();
  const { tray } = ui();
  await app.press('Escape', 'End', 'ArrowLeft', 'Delete', 'Delete');
  await expectTiles(tray, FOUR);
});

test('a file that is too large, or a folder with too many, is refused', async () => {
  const { app, file, ui, drop } = scene();
  const { tray, alert } = ui();
  const large = file('large');
  truncateSync(large, 2 ** 30);
  await drop([large]);
  await expect(alert).toContainText('at most 1 GiB');
  for (let count = 0; count < 125; count++) file(`many/${count}`);
  await drop([join(app.home, 'many')]);
  await expect(alert).toContainText('at most 128 files, and this one has room for 124 more');
  await expectTiles(tray, FOUR);
});

test('sent tiles move to the transcript', async () => {
  const { app, puppet, ui } = scene();
  const { tray, sent } = ui();
  await app.press('Enter');
  await puppet.turn();
  await expectTiles(sent, FOUR);
  await expect(tray).toHaveCount(0);
});

test('a queued message lists its files, and gives them back when it is withdrawn', async () => {
  const { app, notes, file, ui, drop } = scene();
  const { pane, tray } = ui();
  await drop([notes, file('later.txt')]);
  await expect(tray.getByRole('listitem')).toHaveCount(2);
  await app.press('Enter');
  await expect(pane.getByRole('list', { name: 'Queue' })).toContainText('1. notes.txt, 2. later.txt');
  await expect(tray).toHaveCount(0);
  await pane.getByRole('button', { name: 'Withdraw' }).click();
  await expectTiles(tray, ['1 notes.txt ready', '2 later.txt ready']);
});

test('after a restart, tiles whose files have gone are marked', async () => {
  const { app, ui, drop } = scene();
  execFileSync('mkfifo', [join(app.home, 'lost')]);
  await drop([join(app.home, 'lost')]);
  await expect
    .poll(async () => (await app.owner.get(`panes/${id}/conversation`)).draft_attachments)
    .toHaveLength(3);

  await app.end();
  rmSync(join(app.dataFolder, 'attachments', createHash('sha256').update(NOTES).digest('hex')), {
    recursive: true,
  });
  await app.launch();
  const after = ui();
  await expectTiles(after.tray, ['1 notes.txt gone', '2 later.txt ready', '3 lost failed']);
  await expect(after.tray).toContainText('Attach it again');
  await expectTiles(after.sent, [...FOUR.slice(0, 3), '4 notes.txt gone']);
  await inspect(app.page, 'tiles-sent', '.pane:has(.composer)');
  await after.sent.getByRole('button', { name: /^3 plan/ }).click();
  await expect(after.dialog).toContainText('The plan');
});

test('the build has the decoders and tables that are loaded on demand', async () => {
  const { app, file, ui, drop } = scene();
  const after = ui();
  await app.page.keyboard.press('Escape');
  const staff = file('staff.csv', Buffer.from(encode('氏名,部署\n山﨑健,営業\n', 'cp932')));
  await drop([file('photo.heic', HEIC), file('japan.pdf', japanesePdf()), staff]);
  await expect(after.tray.locator('[data-state="ready"]')).toHaveCount(4);
  await inspect(app.page, 'tiles-formats', '.composer');
  await after.tray.getByRole('button', { name: /^4 photo/ }).click();
  await expect(after.dialog.getByRole('img', { name: 'photo' })).toHaveJSProperty('naturalWidth', 96);
  for (const text of ['日本', '山﨑健']) {
    await app.page.keyboard.press('ArrowRight');
    await expect(after.dialog).toContainText(text);
  }
});
