// What a terminal's links and dropped files need from the machine that its shell runs on.
import { z } from 'zod';
import { PaneId, ShellId } from '../ids';
import { SystemText } from '../system-text';
import type { Declaration } from './declare';

/** Linux's PATH_MAX. */
export const PATH_CHARS = 4096;
/** Each costs a look at the disk, and one line of output rarely names more. */
export const LOCATE_PATHS = 32;
/** More than a command line is any use with. */
const QUOTE_PATHS = 1000;

export const LINK_REFUSED = 'Only http, https and mailto links are opened.';

/** The address as a browser would read it, if it may be opened. Other schemes can start programs. */
export function openableUrl(text: string): string | undefined {
  const url = z.url({ protocol: /^(https?|mailto)$/, normalize: true }).safeParse(text);
  return url.data;
}

export const Path = SystemText.min(1).max(PATH_CHARS);
const RelativeTo = ShellId.optional().describe("A relative path starts at this shell's current directory");
const InFolderOf = PaneId.optional().describe(
  'With no shell, the pane from whose folder a relative path starts',
);

export const terminalOperations = {
  'editor.open': {
    route: 'POST /api/v1/editor/open',
    summary: "Open a file in the user's editor",
    internal: true,
    input: z.object({
      path: Path,
      line: z.int().min(1).optional(),
      column: z.int().min(1).optional(),
      shell_id: RelativeTo,
      block_id: InFolderOf,
    }),
    output: z.object({ block_id: PaneId.nullable().describe('The new pane, for a terminal editor') }),
  },
  'editor.locate': {
    route: 'POST /api/v1/editor/locate',
    summary: 'Find which of some paths are files',
    internal: true,
    input: z.object({ paths: z.array(Path).max(LOCATE_PATHS), shell_id: RelativeTo, block_id: InFolderOf }),
    output: z.object({ files: z.array(z.string().nullable()).describe('Absolute paths, in the same order') }),
  },
  'shells.copy': {
    route: 'POST /api/v1/shells/:id/copy',
    summary: 'Copy files to where a shell runs, unless that is this machine',
    internal: true,
    input: z.object({ id: ShellId, paths: z.array(Path).max(QUOTE_PATHS) }),
    output: z.object({ paths: z.array(z.string()).describe('As the shell sees them') }),
  },
  'shells.quote': {
    route: 'POST /api/v1/shells/:id/quote',
    summary: 'Quote paths as words for a shell',
    internal: true,
    input: z.object({ id: ShellId, paths: z.array(Path).max(QUOTE_PATHS) }),
    output: z.object({ words: z.array(z.string()) }),
  },
} as const satisfies Record<string, Declaration>;
