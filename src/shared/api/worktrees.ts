// Git worktrees that Tandem makes for panes.
import { z } from 'zod';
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

export const worktreeOperations = {} as const satisfies Record<string, Declaration>;
