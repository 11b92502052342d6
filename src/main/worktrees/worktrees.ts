import type { Removal, Worktree } from '@shared/api/worktrees';
import { RequestError } from '@shared/errors';
import type { Settings } from '@shared/settings/schema';
import type { Host } from '../platform/host';

export interface WorktreesOptions {
  host: Host;
  /** The data folder. */
  home: string;
  settings(): Settings;
  /** The login environment, in which git runs. */
  environment(): Promise<Record<string, string>>;
  /** The directories of the open panes. */
  directoriesInUse(): string[];
}

export class Worktrees {
  constructor(readonly options: WorktreesOptions) {}

  /** `hint` suggests a name when no branch is given. `cwd` is the place in the new worktree that matches `from`. */
  create(
    _from: string,
    _branch: string | undefined,
    _hint: string,
  ): Promise<{ worktree: Worktree; cwd: string }> {
    throw new RequestError(400, 'worktree: not available.');
  }

  remove(_worktree: Worktree): Promise<Removal> {
    return Promise.resolve({ removed: false });
  }
}
