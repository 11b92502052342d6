// Where each pane's panels are, and what the Git and Files panels show.
import { z } from 'zod';
import { PaneId } from '../ids';
import { type Declaration, Nothing } from './declare';
import { Path } from './terminal';

/** More would leave the pane itself no room. */
export const OPEN_PANELS = 2;
/** Closed panels keep their places. Past this many, the one used longest ago is forgotten. */
export const REMEMBERED_PANELS = 32;
export const PANEL_ID_CHARS = 100;

const Share = z.number().min(0).max(1);

export const PanelSlot = z.object({
  id: z.string().min(1).max(PANEL_ID_CHARS),
  open: z.boolean(),
  place: z.enum(['left', 'right', 'bottom', 'float']),
  size: Share.describe('Its share of the pane while it is at an edge'),
  float: z.object({ x: Share, y: Share, width: Share, height: Share }),
});
export type PanelSlot = z.infer<typeof PanelSlot>;

const Arrangement = z
  .array(PanelSlot)
  .max(REMEMBERED_PANELS)
  .refine((slots) => new Set(slots.map(({ id }) => id)).size === slots.length, 'must name each panel once')
  .refine(
    (slots) => slots.filter(({ open }) => open).length <= OPEN_PANELS,
    `must have at most ${OPEN_PANELS} open`,
  )
  .describe('In the order in which they were opened');

export const ChangedFile = z.object({
  name: z.string().describe("From the repository's top folder"),
  path: z.string().describe('Absolute'),
  former: z.string().optional().describe('Its name before a rename'),
  change: z.enum(['added', 'modified', 'deleted', 'renamed', 'untracked', 'conflicted']),
  lines: z.object({ added: z.int(), removed: z.int() }).optional(),
  is_file: z.boolean().describe('There is a file there that an editor could open'),
  stamp: z.string().describe('Differs whenever its diff may'),
});
export type ChangedFile = z.infer<typeof ChangedFile>;

export const GitChanges = z.object({
  top: z.string().describe("The repository's top folder"),
  branch: z.string().nullable().describe('Null at a detached HEAD'),
  head: z.string().nullable().describe('Null before the first commit'),
  base: z.string().describe('The commit, or the empty tree, that the files are compared with'),
  against: z
    .string()
    .nullable()
    .describe("A worktree's base, or else the default branch, when `base` is the merge base with it"),
  operation: z.string().optional().describe('Such as "a merge", while one is under way'),
  commits: z.array(z.object({ id: z.string(), author: z.string(), subject: z.string() })),
  more_commits: z.boolean(),
  files: z.array(ChangedFile),
  more_files: z.int(),
});
export type GitChanges = z.infer<typeof GitChanges>;

export const Excerpt = z.object({
  kind: z.enum(['text', 'binary', 'huge', 'special']).describe('`special` is anything but a regular file'),
  text: z.string(),
  cut: z.boolean().describe('The text is only the start'),
});
export type Excerpt = z.infer<typeof Excerpt>;

export const FolderEntry = z.object({
  name: z.string(),
  path: z.string(),
  kind: z.enum(['folder', 'file', 'special']),
});
export type FolderEntry = z.infer<typeof FolderEntry>;

export const panelOperations = {
  'panels.list': {
    route: 'GET /api/v1/panels',
    summary: "List each pane's panels",
    internal: true,
    input: Nothing,
    output: z.object({ panes: z.array(z.object({ id: PaneId, panels: Arrangement })) }),
  },
  'panels.arrange': {
    route: 'POST /api/v1/panes/:id/panels',
    summary: "Remember a pane's panels for the next time that the window loads",
    internal: true,
    input: z.object({ id: PaneId, panels: Arrangement }),
    output: Nothing,
  },
  'git.changes': {
    route: 'POST /api/v1/git/changes',
    summary: 'List the commits and changed files since the merge base with the default branch',
    internal: true,
    input: z.object({ directory: Path }),
    output: GitChanges,
  },
  'git.diff': {
    route: 'POST /api/v1/git/diff',
    summary: "Read the hunks of one changed file's diff",
    internal: true,
    input: z.object({
      top: Path,
      base: z.string().regex(/^[\da-f]{40,64}$/, 'must be a full object id'),
      name: Path,
      former: Path.optional(),
      untracked: z.boolean().optional(),
    }),
    output: Excerpt,
  },
  'files.list': {
    route: 'POST /api/v1/files/list',
    summary: "List a folder's entries",
    internal: true,
    input: z.object({ path: Path }),
    output: z.object({ entries: z.array(FolderEntry), cut: z.boolean().describe('There are more') }),
  },
  'files.preview': {
    route: 'POST /api/v1/files/preview',
    summary: 'Read the start of a text file',
    internal: true,
    input: z.object({ path: Path }),
    output: Excerpt,
  },
} as const satisfies Record<string, Declaration>;
