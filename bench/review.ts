// A review of 500 files and 20,000 changed lines against one of a single file, in the real window: the time from the
// shortcut to the frame that shows the first file's lines.
import { join } from 'node:path';
import { commit, makeRepository, write } from '../test/support/repository/repository.ts';
import { figures, interleaved } from './measure.ts';
import { withWindow } from './window.ts';

const FILES = 500;
const LINES = 100;
/** Each is one line removed and one added. */
const EDITED_LINES = 20;
const ROUNDS = 9;
const TARGET = 2;

const source = (file: number, edited: boolean): string =>
  Array.from(
    { length: LINES },
    (_, line) => `export const value${line} = ${edited && line < EDITED_LINES ? 'edit' : 'read'}(${file});\n`,
  ).join('');

/** Both have all the files. The edits are not committed, as an agent leaves them. */
function makeCheckout(folder: string, edited: number): string {
  const name = (file: number) => `src/part-${file % 20}/file-${file}.ts`;
  makeRepository(folder);
  for (let file = 0; file < FILES; file++) write(folder, name(file), source(file, false));
  commit(folder, 'README.md');
  for (let file = 0; file < edited; file++) write(folder, name(file), source(file, true));
  return folder;
}

const SHOWN = `new Promise((resolve) => addEventListener('keydown', function begin({ code, timeStamp }) {
  if (code !== 'KeyV') return;
  removeEventListener('keydown', begin, true);
  const look = () => document.querySelector('.review .diff-code-insert')
    ? setTimeout(() => resolve(performance.now() - timeStamp))
    : requestAnimationFrame(look);
  look();
}, true))`;

export function review(): Promise<boolean> {
  return withWindow(async ({ owner, env }, page) => {
    await owner.post('app/welcome', { show: false });
    const opening = async (edited: number) => {
      const cwd = makeCheckout(join(env.HOME!, `edited-${edited}`), edited);
      const { block_id: pane } = await owner.post('panes', { view: 'term', cwd });
      return async (): Promise<number> => {
        await owner.post(`panes/${pane}/focus`, {});
        await page.locator(`[data-pane="${pane}"] .xterm-screen`).click();
        await page.evaluate(`void (window.shown = ${SHOWN})`);
        await page.keyboard.press('Control+Shift+Alt+V');
        const ms = await page.evaluate<number>('window.shown');
        await page.getByText(`0 of ${edited} viewed`).waitFor();
        await page.keyboard.press('Escape');
        return ms;
      };
    };
    const found = await interleaved(
      { 'one file': await opening(1), '500 files': await opening(FILES) },
      ROUNDS,
    );
    const ratio = found['500 files'] / found['one file'];
    console.log(`${figures(found, 'ms')}: ${ratio.toFixed(2)}× (target: at most ${TARGET}×)`);
    return ratio <= TARGET;
  });
}
