// What attaching costs the rest of the app: memory for one very large file, and the time from a key to its echo while
// photos are processed. Linux only.
import { appendFileSync, createReadStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { noise, photo } from '../test/support/attachments/images.ts';
import { median, memoryBytes } from './measure.ts';
import type { Running } from './tandem.ts';
import { withWindow } from './window.ts';

const MB = 1_000_000;
const FILE_MB = 500;
const MEMORY_TARGET_MB = 100;
const SAMPLE_MS = 25;
/** Starting has stopped adding memory by then. */
const SETTLE_MS = 3000;
const PHOTOS = 20;
const IDLE_MS = 5000;
/** A fast typist's pause, on average. It varies, so that keys do not keep step with frames. */
const KEY_GAP_MS = 60;
const ECHO_TARGET = 2;

type Upload = (path: string, tandem: Running, page: Page) => Promise<any>;

const overHttp: Upload = (path, { owner }) =>
  new Promise((resolve, reject) => {
    const options = { method: 'POST', headers: { 'X-AuthKey': owner.credential } };
    const url = `${owner.origin}/api/v1/attachments/upload`;
    createReadStream(path).pipe(
      request(url, options, (response) => resolve(json(response))).on('error', reject),
    );
  });

const throughWindow: Upload = (path, _tandem, page) =>
  page.evaluate(`new Promise((resolve) =>
    tandem.upload(${JSON.stringify({ path })}, { name: '' }, () => {}, (answer) => resolve(answer.result ?? answer)))`);

/** A new app each time, so that no figure gains from memory that an earlier one left to be used again. */
function withTerminal<T>(use: (tandem: Running, page: Page) => Promise<T>): Promise<T> {
  const settled = async (tandem: Running, page: Page) => {
    await tandem.owner.post('app/welcome', { show: false });
    await page.locator('.xterm-rows', { hasText: '$' }).waitFor();
    await sleep(SETTLE_MS);
    return use(tandem, page);
  };
  // Without WebGL the terminal's rows are elements, where the echo can be seen.
  return withWindow(settled, { flags: ['--disable-webgl'] });
}

function memory(how: string, upload: Upload, path: string): Promise<boolean> {
  return withTerminal(async (tandem, page) => {
    const before = memoryBytes(tandem.pid);
    let peak = before;
    let working = true;
    const answered = upload(path, tandem, page).finally(() => (working = false));
    // A pause after each sample, since taking one is slow and this process may also be sending the file.
    const sample = async () => {
      for (; working; await sleep(SAMPLE_MS)) peak = Math.max(peak, memoryBytes(tandem.pid));
    };
    const [answer] = await Promise.all([answered, sample()]);
    if (answer.bytes !== FILE_MB * MB || answer.note)
      throw new Error(`It answered ${JSON.stringify(answer)}`);
    const added = (peak - before) / MB;
    console.log(
      `${FILE_MB} MB ${how}: ${added.toFixed(0)} MB more at the peak, on ${(before / MB).toFixed(0)} MB (target: under ${MEMORY_TARGET_MB} MB more)`,
    );
    return added < MEMORY_TARGET_MB;
  });
}

/** Types and deletes a letter until the work is done, and gives the time from each key to the change in the rows. */
async function echoTimes(page: Page, work: Promise<unknown>): Promise<number[]> {
  let working = true;
  const done = work.finally(() => (working = false));
  const times: number[] = [];
  const type = async () => {
    while (working) {
      for (const key of ['x', 'Backspace']) {
        await page.evaluate(`void (window.echoed = new Promise((resolve, reject) => {
          const rows = document.querySelector('.xterm-rows');
          const giveUp = setTimeout(() => reject(new Error('No echo of ${key} in: ' + rows.textContent)), 10_000);
          let pressed;
          addEventListener('keydown', (event) => (pressed = event.timeStamp), { capture: true, once: true });
          new MutationObserver((_, observer) => {
            if (rows.textContent.includes('$ x') !== ${key === 'x'}) return;
            observer.disconnect();
            clearTimeout(giveUp);
            resolve(performance.now() - pressed);
          }).observe(rows, { childList: true, subtree: true });
        }))`);
        await page.keyboard.press(key);
        times.push(await page.evaluate('echoed'));
        await sleep(KEY_GAP_MS * (0.5 + Math.random()));
      }
    }
  };
  await Promise.all([done, type()]);
  return times;
}

const slowest = (times: number[]) => times.toSorted((a, b) => a - b)[Math.floor(times.length * 0.95)]!;

function typing(photos: string[]): Promise<boolean> {
  return withTerminal(async (tandem, page) => {
    await page.locator('.xterm-screen').click();
    const idle = await echoTimes(page, sleep(IDLE_MS));
    const start = performance.now();
    const uploads = Promise.all(photos.map((path) => throughWindow(path, tandem, page)));
    const busy = await echoTimes(page, uploads);
    const seconds = (performance.now() - start) / 1000;
    const failed = (await uploads).find(({ send_width }) => send_width !== 2000);
    if (failed) throw new Error(`A photo answered ${JSON.stringify(failed)}`);
    idle.push(...(await echoTimes(page, sleep(IDLE_MS))));

    console.log(`${PHOTOS} photos of 12 megapixels took ${seconds.toFixed(1)} s, during ${busy.length} keys`);
    const ratios = Object.entries({ median, '95th percentile': slowest }).map(([name, of]) => {
      const ratio = of(busy) / of(idle);
      console.log(
        `Key to echo, ${name}: idle ${of(idle).toFixed(1)} ms, meanwhile ${of(busy).toFixed(1)} ms, ${ratio.toFixed(2)}× (target: at most ${ECHO_TARGET}×)`,
      );
      return ratio;
    });
    return Math.max(...ratios) <= ECHO_TARGET;
  });
}

export async function attachments(): Promise<boolean> {
  const folder = mkdtempSync(join(tmpdir(), 'tandem-bench-files-'));
  try {
    const large = join(folder, 'large');
    for (let part = 0; part < FILE_MB; part++) appendFileSync(large, noise(MB, part));
    // Bytes after a JPEG's end make it another file to the store, and no less work to decode.
    const jpeg = photo();
    const photos = Array.from({ length: PHOTOS }, (_, index) => {
      const path = join(folder, `${index}.jpg`);
      writeFileSync(path, Buffer.concat([jpeg, Buffer.from([index])]));
      return path;
    });
    return [
      await memory('over HTTP', overHttp, large),
      await memory('through the window', throughWindow, large),
      await typing(photos),
    ].every(Boolean);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
