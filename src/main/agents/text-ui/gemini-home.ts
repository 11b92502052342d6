// Gemini CLI has no option that adds an MCP server, and reads no extra settings file unless root owns it. So it is
// given a home in the data folder: links to everything in the user's own, and one more extension, with the server.
import { copyFileSync, lstatSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../platform/host';
import { writePrivateFile } from '../../platform/private-file';
import { namesIn } from '../files';

const EXTENSION = 'tandem-pane';
/** What it reads from a home besides `.gemini`. */
const BESIDE = ['.env', '.agents'];

export function linkedHomeIn(dataFolder: string): string {
  return join(dataFolder, 'gemini');
}

function link(host: Host, target: string, path: string): void {
  const wanted = statSync(target, { throwIfNoEntry: false });
  const there = lstatSync(path, { throwIfNoEntry: false });
  if (there && !there.isSymbolicLink()) {
    // Gemini made it, or saved over the link. It stands until the user's own is newer.
    if (there.isDirectory() || !wanted || there.mtimeMs >= wanted.mtimeMs) return;
  }
  rmSync(path, { force: true });
  if (!wanted) return;
  // Windows lets anyone link to a folder, and only some to a file.
  if (host.os === 'windows' && !wanted.isDirectory()) copyFileSync(target, path);
  else symlinkSync(target, path, 'junction');
}

function linkAll(host: Host, from: string, to: string, except: string): void {
  for (const name of new Set([...namesIn(from), ...namesIn(to)])) {
    if (name !== except) link(host, join(from, name), join(to, name));
  }
}

export function prepareLinkedHome(host: Host, own: string, linked: string, mcpServers: object): void {
  const [from, to] = [join(own, '.gemini'), join(linked, '.gemini')];
  // Conversations go here, and belong with the user's others even if Gemini has never run.
  mkdirSync(join(from, 'tmp'), { recursive: true });
  const extension = join(to, 'extensions', EXTENSION);
  mkdirSync(extension, { recursive: true, mode: 0o700 });
  const manifest = { name: EXTENSION, version: '1.0.0', mcpServers };
  writePrivateFile(join(extension, 'gemini-extension.json'), JSON.stringify(manifest, null, 2));
  for (const name of BESIDE) link(host, join(own, name), join(linked, name));
  linkAll(host, from, to, 'extensions');
  linkAll(host, join(from, 'extensions'), join(to, 'extensions'), EXTENSION);
}
