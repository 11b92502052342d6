import type { worktreeOperations } from '@shared/api/worktrees';
import type { Context, Handlers } from './handler';

export function worktreeHandlers(_context: Context): Handlers<keyof typeof worktreeOperations> {
  return {};
}
