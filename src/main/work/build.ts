// Builds this layer's services, each from those before it.
import type { Resumptions } from '../agents/text-interfaces/resumptions';
import { Worktrees, type WorktreesOptions } from '../repository/worktrees/worktrees';
import type { Store } from '../storage/database/store';
import type { Approvals } from '../workspace/approvals/approvals';
import type { Inbox } from '../workspace/inbox/inbox';
import { Checks } from './checks/checks';
import { Discards } from './landing/discards';
import { Landings } from './landing/landings';
import { PullRequests } from './landing/pull-requests';
import { Members } from './members';
import { Occupancy } from './occupancy';
import { Projects, type ProjectsOptions } from './projects';
import { Removals } from './removals';
import { Checkouts } from './review/checkouts';
import { Comments } from './review/comments';
import { Progress } from './review/progress';
import { Recipients } from './review/recipient';
import { Turns } from './review/turns';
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
  checks: Checks;
  checkouts: Checkouts;
  turns: Turns;
  progress: Progress;
  recipients: Recipients;
  comments: Comments;
  landings: Landings;
  discards: Discards;
  pullRequests: PullRequests;
  work: Work;
  projects: Projects;
}

type Below = WorktreesOptions &
  RunnerOptions &
  Omit<ProjectsOptions, 'runner' | 'trust'> & {
    store: Store;
    dataFolder: string;
    approvals: Approvals;
    inbox: Inbox;
    resumptions: Resumptions;
  };

export function buildWork(below: Below): WorkServices {
  const members = new Members(below.worktreeRecords, below.panes);
  const parts = {
    ...below,
    members,
    occupancy: new Occupancy(below.changed),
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
  const checkouts = new Checkouts(parts);
  const recipients = new Recipients({ ...parts, checkouts });
  const review = {
    checkouts,
    recipients,
    checks: new Checks({ ...parts, ...own }),
    turns: new Turns({ ...parts, checkouts }),
    progress: new Progress({ ...parts, checkouts }),
    comments: new Comments({ ...parts, checkouts, recipients }),
  };
  const landing = {
    landings: new Landings(parts),
    discards: new Discards({ ...parts, ...own, ...review }),
    pullRequests: new PullRequests(parts),
  };
  const all = { ...own, ...review, ...landing };
  return { ...all, work: new Work({ ...parts, ...all }), projects: new Projects(parts) };
}
