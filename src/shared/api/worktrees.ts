// Git worktrees that Tandem makes for panes.
import { z } from 'zod';
import { PaneId } from '../ids';
import { SystemText } from '../system-text';
import type { Declaration } from './declare';

export const Worktree = z.object({
  path: z.string(),
  repository: z.string().describe('The checkout that it was made from'),
  branch: z.string(),
});
export type Worktree = z.infer<typeof Worktree>;

export const Removal = z.object({
  removed: z.boolean(),
  reason: z.string().optional().describe('Why it was kept'),
});
export type Removal = z.infer<typeof Removal>;

const Outlook = Worktree.extend({
  reason: z.string().optional().describe('Why it would be kept'),
  ignored: z.array(z.string()).describe('Ignored files and folders that would be deleted with it'),
});
export type Outlook = z.infer<typeof Outlook>;

/** As many as fit on a line beside the rest of a reason. */
const NAMES_SHOWN = 3;

/** Such as `a, b, c and 2 more`. */
export function listNames(names: readonly string[], most = NAMES_SHOWN): string {
  const shown = names.slice(0, most).join(', ');
  return names.length > most ? `${shown} and ${names.length - most} more` : shown;
}

export const worktreeOperations = {
  'worktrees.source': {
    route: 'GET /api/v1/worktrees/source',
    summary: 'Say what a worktree made from a directory would start at, or why none can be made',
    internal: true,
    input: z.object({ cwd: SystemText }),
    output: z.object({
      repository: z.string(),
      branch: z.string().nullable().describe('Null at a detached HEAD'),
      commit: z.string(),
    }),
  },
  'worktrees.check': {
    route: 'POST /api/v1/worktrees/check',
    summary: 'Say which of their worktrees could be removed if these panes were closed',
    internal: true,
    input: z.object({ block_ids: z.array(PaneId) }),
    output: z.object({ worktrees: z.array(Outlook) }),
  },
  'worktrees.remove': {
    route: 'POST /api/v1/worktrees/remove',
    summary: 'Remove a checked worktree and its branch once its pane has closed, unless that would lose work',
    internal: true,
    input: z.object({
      path: SystemText,
      ignored: z.array(z.string()).optional().describe('The ignored files that may be deleted with it'),
      keep: z.array(z.int()).optional().describe('Process ids left running; one that is in it keeps it'),
    }),
    output: Removal,
  },
} as const satisfies Record<string, Declaration>;
