// Builds this layer's services, each from those before it.
import { Worktrees, type WorktreesOptions } from '../repository/worktrees/worktrees';
import type { Store } from '../storage/database/store';
import type { Approvals } from '../workspace/approvals/approvals';
import { Members } from './members';
import { Projects, type ProjectsOptions } from './projects';
import { Removals } from './removals';
import { Runner, type RunnerOptions } from './runner';
import { WorktreeServices } from './services';
import { SetUps } from './set-ups';
import { Trust } from './trust';
import { Work } from './work';

export interface WorkServices {
  members: Members;
  setUps: SetUps;
  worktreeServices: WorktreeServices;
  removals: Removals;
  work: Work;
  projects: Projects;
}

type Below = WorktreesOptions &
  RunnerOptions &
  Omit<ProjectsOptions, 'runner' | 'trust'> & { store: Store; approvals: Approvals };

export function buildWork(below: Below): WorkServices {
  const members = new Members(below.worktreeRecords, below.panes);
  const parts = {
    ...below,
    members,
    worktrees: new Worktrees(below),
    runner: new Runner(below),
    trust: new Trust(below.store, below.approvals),
  };
  const setUps = new SetUps(parts);
  const own = {
    members,
    setUps,
    worktreeServices: new WorktreeServices(parts),
    removals: new Removals({ ...parts, setUps }),
  };
  return { ...own, work: new Work({ ...parts, ...own }), projects: new Projects(parts) };
}
