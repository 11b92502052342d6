// Project files as the person sees them before they are written: as they are, filled in, or with a layout added.
import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Draft } from '@shared/api/projects';
import { messageOf, RequestError } from '@shared/errors';
import { setKey } from '@shared/jsonc/edit';
import { parseJsonc } from '@shared/jsonc/syntax';
import { INCLUDE_FILE, type LayoutNode, PROJECT_FILE } from '@shared/project';
import { isWithin } from '@system/paths';
import { replaceUserFile } from '@system/replace-file';
import { type FileText, textToBytes } from '@system/text';
import type { Git } from '../repository/git/git';
import { proposeInclude, proposeProject } from '../repository/project/propose';
import { findFile, parseProject, readText } from '../repository/project/read';
import { realPath } from '../repository/worktrees/folders';

/** A repository's files are for everyone who has it. */
const FILE_MODE = 0o644;

function existing(folder: string, name: string): { path: string; file?: FileText; digest: string | null } {
  const path = findFile(folder, name);
  if (!path) return { path: join(folder, name), digest: null };
  if (!isWithin(realPath(folder), realPath(path)))
    throw new RequestError(409, `${name} is a link that leads out of ${folder}.`);
  try {
    const file = readText(path);
    return { path, file, digest: hash('sha256', file.bytes) };
  } catch (error) {
    throw new RequestError(409, `${name} cannot be read (${messageOf(error)}).`);
  }
}

export async function draftFiles(git: Git, folder: string): Promise<Draft[]> {
  const [project, include] = [existing(folder, PROJECT_FILE), existing(folder, INCLUDE_FILE)];
  return [
    { name: PROJECT_FILE, text: project.file?.text ?? proposeProject(folder).text, expect: project.digest },
    {
      name: INCLUDE_FILE,
      text: include.file?.text ?? (await proposeInclude(git, folder)).text,
      expect: include.digest,
    },
  ];
}

/** The project file with this layout in it, and with its comments. */
export function draftLayout(folder: string, layout: readonly LayoutNode[]): Draft {
  const { file, digest } = existing(folder, PROJECT_FILE);
  const before = file?.text ?? '';
  const { root, fault } = parseJsonc(before);
  if (fault) throw new RequestError(409, `${PROJECT_FILE}, line ${fault.line}: ${fault.message}`);
  const key = root?.children
    ?.map(({ children }) => String(children?.[0]?.value))
    .find((name) => name.trim().toLowerCase() === 'layout');
  const text = setKey(before, key ?? 'layout', JSON.parse(JSON.stringify(layout)), [], { listOnLines: true });
  return { name: PROJECT_FILE, text, expect: digest };
}

/** All are checked before any is written. A new file with nothing but comments in it is left out. */
export function writeDrafts(folder: string, drafts: readonly Draft[]): void {
  const writes = drafts.flatMap(({ name, text: typed, expect }) => {
    const { path, file, digest } = existing(folder, name);
    // A text box gives line feeds, whatever it was given.
    const text = file?.text.includes('\r\n') ? typed.replaceAll(/\r?\n/g, '\r\n') : typed;
    if (file ? text === file.text : text.replaceAll(/^[ \t]*#.*/gm, '').trim() === '') return [];
    if (digest !== expect)
      throw new RequestError(409, `${name} has changed since it was shown. Open this again to see it.`);
    const { problem } = name === PROJECT_FILE ? parseProject(text) : {};
    if (problem) throw new RequestError(400, problem);
    return [{ path, bytes: file ? textToBytes(text, file) : Buffer.from(text), fresh: !file }];
  });
  for (const { path, bytes, fresh } of writes) {
    try {
      if (fresh) writeFileSync(path, bytes, { flag: 'wx', mode: FILE_MODE });
      else replaceUserFile(path, bytes);
    } catch (error) {
      throw new RequestError(409, `Could not write ${path} (${messageOf(error)}).`);
    }
  }
}
