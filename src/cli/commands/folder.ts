// `tandem FOLDER`.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { RequestError } from '@shared/errors';
import { OPEN_FLAG, PROJECT_FILE } from '@shared/project';
import { call, callAsPerson, NotRunning, ownerEndpoint, paneEndpoint } from '../client/instance';
import { openApp } from '../launch';
import { printable } from '../print';

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

/** A command's name is that command, even beside a folder of that name, which `./` then opens. */
export function namesFolder(word: string, commands: readonly string[]): boolean {
  return !word.startsWith('-') && !commands.includes(word) && (/^\.|[\\/]/.test(word) || isFolder(word));
}

/** `build` is the folder of the built entry scripts. */
export async function openFolder(build: string, given: string): Promise<void> {
  const folder = resolve(given);
  if (!isFolder(folder)) throw new Error(`${folder} is not a folder.`);
  try {
    const { problems, offer } = await callAsPerson('projects.open', { folder });
    for (const problem of problems) console.error(printable(problem));
    if (offer)
      console.log(`It has no ${PROJECT_FILE}, so new worktrees are not set up. The window offers one.`);
    if (!paneEndpoint()) await call(ownerEndpoint(), 'app.show', {}).catch(sayIfWindowless);
  } catch (error) {
    if (!(error instanceof NotRunning) || paneEndpoint()) throw error;
    await openApp(build, [OPEN_FLAG + folder]);
  }
}

function sayIfWindowless(error: unknown): void {
  if (!(error instanceof RequestError && error.status === 409)) throw error;
  console.log('It is open. Tandem is running with no window; `tandem login` shows it in a browser.');
}
