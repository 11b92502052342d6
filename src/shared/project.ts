// The project file, `tandem.json`: what a repository says about preparing, running and checking a checkout of it.
import { z } from 'zod';
import { TITLE_CHARS } from './limits';
import { KnownProvider } from './providers';

export const PROJECT_FILE = 'tandem.json';
export const INCLUDE_FILE = '.worktreeinclude';
/** How `tandem FOLDER` tells the process that it starts. */
export const OPEN_FLAG = '--open-folder=';
/** The ports that each worktree has, and so the most services that a project can have. */
export const WORKTREE_PORTS = 10;
/** All of a project's commands are read in one approval. A longer one belongs in a script. */
const COMMAND_CHARS = 4000;
const NAME_CHARS = 40;
const MAX_CHECKS = 50;
/** Each starts a shell when the folder is opened. */
export const LAYOUT_PANES = 50;

const Text = z
  .string()
  .trim()
  .regex(/^[^\0]*$/, 'must not hold a NUL');
const Command = Text.max(COMMAND_CHARS).regex(
  /^[^\u00a0\u202f]*$/,
  'has a no-break space, which a shell does not take for a space',
);
const Name = z.string().regex(new RegExp(`^\\P{Cc}{1,${NAME_CHARS}}$`, 'u'));

const named = (most: number): z.ZodRecord<typeof Name, typeof Command> =>
  z
    .record(Name, Command.min(1, 'must not be empty'), {
      error: ({ code }) =>
        code === 'invalid_key' ? `needs a name of 1 to ${NAME_CHARS} characters` : undefined,
    })
    .refine((all) => Object.keys(all).length <= most, `can have at most ${most} entries`)
    .meta({ maxProperties: most });

export interface LayoutNode {
  tab?: string | undefined;
  size?: number | undefined;
  row?: LayoutNode[] | undefined;
  column?: LayoutNode[] | undefined;
  title?: string | undefined;
  cwd?: string | undefined;
  run?: string | undefined;
  agent?: KnownProvider | undefined;
  conversation?: boolean | undefined;
}

const LayoutNode: z.ZodType<LayoutNode> = z
  .strictObject({
    tab: Text.max(TITLE_CHARS).optional().describe("The tab's name, on an entry of `layout` itself"),
    size: z
      .number()
      .positive()
      .optional()
      .describe('Its share of its row or column, beside the others. Default: 1'),
    row: z
      .lazy(() => z.array(LayoutNode).min(1))
      .optional()
      .describe('Parts from left to right'),
    column: z
      .lazy(() => z.array(LayoutNode).min(1))
      .optional()
      .describe('Parts from top to bottom'),
    title: Text.max(TITLE_CHARS).optional().describe("The pane's name"),
    cwd: Text.optional().describe("Where the pane starts, from the project's folder"),
    run: Command.optional().describe('A command for the pane to run, in place of a shell'),
    agent: z
      .preprocess((name) => (typeof name === 'string' ? name.trim().toLowerCase() : name), KnownProvider)
      .optional()
      .describe('An agent for the pane to start'),
    conversation: z.boolean().optional().describe('Show that agent as a conversation'),
  })
  .refine(
    ({ row, column, run, agent }) => [row, column, run, agent].filter(Boolean).length <= 1,
    'can have only one of "row", "column", "run" and "agent"',
  )
  .refine(
    ({ row, column, title, cwd }) => !(row ?? column) || !(title ?? cwd),
    'is a split, so "title" and "cwd" belong on its panes',
  )
  .refine(
    ({ agent, conversation }) => agent !== undefined || !conversation,
    'needs an "agent" to converse with',
  );

/** The panes of a layout, in order. */
export function panesOfLayout(nodes: readonly LayoutNode[] = []): LayoutNode[] {
  return nodes.flatMap((node) => ((node.row ?? node.column) ? panesOfLayout(node.row ?? node.column) : node));
}

export const ProjectFile = z.strictObject({
  $schema: z.string().optional(),
  setup: Command.optional().describe('Prepares a new worktree, before its agent starts'),
  teardown: Command.optional().describe('Runs just before a worktree is removed, if its `setup` succeeded'),
  services: named(WORKTREE_PORTS)
    .optional()
    .describe('Long-running commands, by name. Each gets its own `PORT`'),
  checks: named(MAX_CHECKS).optional().describe('Commands that pass or fail, by name'),
  layout: z
    .array(LayoutNode)
    .refine((tabs) => panesOfLayout(tabs).length <= LAYOUT_PANES, `can have at most ${LAYOUT_PANES} panes`)
    .optional()
    .describe('The tabs that opening the folder makes'),
});
