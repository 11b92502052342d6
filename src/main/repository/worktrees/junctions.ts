// Git for Windows deletes what a junction leads to along with the worktree that holds it. npm and pnpm make junctions to
// other folders, and people make them to the main checkout's dependencies.
import { lstat, readdir, unlink } from 'node:fs/promises';
import { join } from 'node:path';
import type { Git } from '../git/git';

/** Named from `top`, as git names them. */
async function linksUnder(top: string, prefix = ''): Promise<string[]> {
  const links: string[] = [];
  for (const entry of await readdir(join(top, prefix), { withFileTypes: true })) {
    const name = prefix + entry.name;
    // A listing also calls OneDrive's files and folders links.
    const found = entry.isSymbolicLink() ? await lstat(join(top, name)) : entry;
    if (found.isSymbolicLink()) links.push(name);
    else if (found.isDirectory()) links.push(...(await linksUnder(top, `${name}/`)));
  }
  return links;
}

/** Node cannot tell a junction from a link. One that git tracks is a link, and stays so that the checkout is still clean. */
export async function removeJunctions(git: Git, checkout: string): Promise<void> {
  const links = await linksUnder(checkout);
  if (links.length === 0) return;
  const tracked = new Set((await git.run(checkout, ['ls-files', '-z'])).split('\0'));
  for (const name of links) if (!tracked.has(name)) await unlink(join(checkout, name));
}
