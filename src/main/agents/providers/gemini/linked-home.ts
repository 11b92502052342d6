// Gemini CLI has no option that adds an MCP server, and reads no extra settings file unless root owns it. So it is
// given a home in the data folder: links to everything in the user's own, and one more extension, with the server.
// Gemini saves by renaming over a link, and makes new files beside them, so those are moved to the user's own.
import {
  copyFileSync,
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { unless, unlessRefused } from '@system/errors';
import { replaceFile } from '@system/replace-file';
import type { System } from '@system/system';
import { namesIn } from '../../files';

const EXTENSION = 'tandem-pane';
/** Signing out deletes this file. */
const LOGIN = 'oauth_creds.json';
/** What it reads from a home besides `.gemini`. */
const BESIDE = ['.env', '.agents'];
/** A running Gemini is about to rename or remove these. */
const PASSING = /\.(tmp|lock)$/;
/** The date of a copy that stands in for a link, which tells it from anything that Gemini saved. */
const COPY_MTIME = 0;

export function linkedHomeIn(dataFolder: string): string {
  return join(dataFolder, 'gemini');
}

export function extensionIn(linked: string): string {
  return join(linked, '.gemini', 'extensions', EXTENSION);
}

/** Of two versions of a file, the later stands. */
function copyToOwn(saved: string, target: string): void {
  const [theirs, own] = [statSync(saved), statSync(target, { throwIfNoEntry: false })];
  if (theirs.isDirectory()) {
    mkdirSync(target, { recursive: true, mode: theirs.mode });
    for (const name of namesIn(saved)) {
      const [from, to] = [join(saved, name), join(target, name)];
      if (lstatSync(from).isSymbolicLink()) cpSync(from, to, { verbatimSymlinks: true });
      else copyToOwn(from, to);
    }
  } else if (theirs.mtimeMs > (own?.mtimeMs ?? COPY_MTIME)) {
    // The user's own may be a link into their dotfiles.
    replaceFile(own ? realpathSync.native(target) : target, readFileSync(saved), {
      beforeSwap: (draft) => chmodSync(draft, theirs.mode),
    });
  }
}

function link(system: System, target: string, path: string): void {
  const there = lstatSync(path, { throwIfNoEntry: false });
  if (
    there?.isSymbolicLink() &&
    unless(['ENOENT'], () => realpathSync.native(path) === realpathSync.native(target))
  )
    return;
  if (there && !there.isSymbolicLink()) copyToOwn(path, target);
  rmSync(path, { recursive: true, force: true });
  const wanted = statSync(target, { throwIfNoEntry: false });
  if (!wanted) return;
  // Windows lets anyone link to a folder, and only some to a file.
  if (system.os !== 'windows' || wanted.isDirectory()) return symlinkSync(target, path, 'junction');
  copyFileSync(target, path);
  utimesSync(path, COPY_MTIME, COPY_MTIME);
}

/** The user's own home may not be writable, or Gemini may be moving a file. Such work is left for the next attempt. */
function linkAll(system: System, from: string, to: string, except: string): void {
  for (const name of new Set([...namesIn(from), ...namesIn(to)])) {
    if (name !== except && !PASSING.test(name))
      unlessRefused(() => link(system, join(from, name), join(to, name)));
  }
}

/** Moves what Gemini has saved to the user's own home, and leaves links to all that is there. */
export function settleLinkedHome(system: System, own: string, linked: string): void {
  const [from, to] = [join(own, '.gemini'), join(linked, '.gemini')];
  // It lies under the same folder as the link, so that losing that folder is not taken for signing out.
  const signedIn = join(extensionIn(linked), 'signed-in');
  const hasLogin = (): boolean => lstatSync(join(to, LOGIN), { throwIfNoEntry: false }) !== undefined;
  unlessRefused(() => {
    if (existsSync(signedIn) && !hasLogin()) rmSync(join(from, LOGIN), { force: true });
  });
  linkAll(system, from, to, 'extensions');
  unlessRefused(() => {
    if (!hasLogin()) rmSync(signedIn, { force: true });
    else if (!existsSync(signedIn)) replaceFile(signedIn, '');
  });
  linkAll(system, join(from, 'extensions'), join(to, 'extensions'), EXTENSION);
}

export function prepareLinkedHome(system: System, own: string, linked: string, mcpServers: object): void {
  // Conversations go in `tmp`, and belong with the user's others even if Gemini has never run.
  for (const name of ['tmp', 'extensions']) mkdirSync(join(own, '.gemini', name), { recursive: true });
  const extension = extensionIn(linked);
  mkdirSync(extension, { recursive: true, mode: 0o700 });
  const manifest = { name: EXTENSION, version: '1.0.0', mcpServers };
  replaceFile(join(extension, 'gemini-extension.json'), JSON.stringify(manifest, null, 2));
  for (const name of BESIDE) link(system, join(own, name), join(linked, name));
  settleLinkedHome(system, own, linked);
}
