// The ways into a review, and what panes and the sidebar show of a worktree's checks. The rest is loaded when needed.
import './badges.css';
import { GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorktreeSummary } from '@shared/api/worktrees';
import { LOCAL } from '@shared/connection';
import type { PaneState } from '@shared/state';
import { counted } from '@shared/wording';
import { LineCounts } from '../../ui/LineCounts';
import { Status } from '../../ui/Status';
import { CommandButton } from '../../workbench/commands/CommandButton';
import type { Outlets, PaneProps } from '../../workbench/outlets';
import { useWorktree, worktreeOf } from '../../workbench/use-worktree';
import { type Feature, onPane, useUi, type Workbench } from '../../workbench/workbench';
import { attemptsWith } from './attempts';
import { CheckState, CheckSummary } from './CheckState';

/** A plain shell has the palette, its menu and the Git panel for it. */
const isWork = (pane: PaneState): boolean =>
  pane.connection === LOCAL && pane.branch !== null && (pane.worktree !== null || pane.provider !== null);

async function open(workbench: Workbench, { id }: PaneState, landing: boolean): Promise<void> {
  const { ReviewDialog } = await import('./ReviewDialog');
  workbench.set({ dialog: <ReviewDialog key={id} pane={id} landing={landing} /> });
}

async function compare(workbench: Workbench, pane: PaneState): Promise<void> {
  const { app } = workbench.state;
  const worktree = worktreeOf(app, pane);
  if (!worktree || attemptsWith(app, worktree).length < 2)
    throw new Error('There are no attempts to compare. New Agent can give one task to several agents.');
  const { Comparison } = await import('./Comparison');
  workbench.set({ dialog: <Comparison of={worktree} /> });
}

function Buttons({ pane }: PaneProps): ReactNode {
  const worktree = useWorktree(pane);
  const rivalled = useUi(({ app }) => worktree !== undefined && attemptsWith(app, worktree).length > 1);
  const button = (command: 'review.open' | 'review.land' | 'review.compare', label: string): ReactNode => (
    <CommandButton command={command} pane={pane} className="button small">
      {label}
    </CommandButton>
  );
  return (
    isWork(pane) && (
      <span className="review-buttons">
        {rivalled && button('review.compare', 'Compare')}
        {button('review.open', 'Review')}
        {worktree && button('review.land', 'Land')}
      </span>
    )
  );
}

/** How far a worktree's work has got: checked, in a pull request, or landed. */
function Progress({ worktree }: { worktree: WorktreeSummary }): ReactNode {
  const { pull_request, checks, changes } = worktree;
  const landed = changes?.uncommitted ? null : worktree.landed;
  return (
    <>
      {landed && <Status status="done" icon={GitMerge} worded="landed" />}
      {!landed && <CheckSummary checks={checks} />}
      {pull_request && (
        <CheckState
          state={pull_request.checks === 'none' ? 'not_run' : pull_request.checks}
          words={`PR #${pull_request.number}${pull_request.state === 'open' ? '' : ` ${pull_request.state}`}`}
        />
      )}
    </>
  );
}

function SidebarFacts({ pane, worktree }: Outlets['sidebarFacts']): ReactNode {
  const own = pane.worktree === null && pane.provider !== null ? pane.changes : null;
  const changes = worktree ? worktree.changes : own;
  return (
    <>
      {changes && changes.files > 0 && (
        <CommandButton command="review.open" pane={pane} className="sidebar-review">
          {changes.added + changes.removed > 0 ? <LineCounts {...changes} /> : counted(changes.files, 'file')}
        </CommandButton>
      )}
      {worktree && <Progress worktree={worktree} />}
    </>
  );
}

export const review = {
  commands: {
    'review.open': onPane((workbench, pane) => open(workbench, pane, false)),
    'review.land': onPane((workbench, pane) => open(workbench, pane, true)),
    'review.compare': onPane(compare),
  },
  outlets: { paneButtons: Buttons, sidebarFacts: SidebarFacts },
} satisfies Feature;
