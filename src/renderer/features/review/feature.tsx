// The ways into a review, and what panes and the sidebar show of a worktree's checks. The rest is loaded when needed.
import './badges.css';
import { FileDiff, GitMerge } from 'lucide-react';
import type { ReactNode } from 'react';
import { LOCAL } from '@shared/connection';
import type { PaneState } from '@shared/state';
import { Status } from '../../ui/Status';
import { CommandButton } from '../../workbench/commands/CommandButton';
import type { PaneProps } from '../../workbench/outlets';
import { useWorktree, worktreeOf } from '../../workbench/use-worktree';
import { type Feature, onPane, useUi, type Workbench } from '../../workbench/workbench';
import { attemptsWith } from './attempts';
import { CheckState, overall } from './CheckState';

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
    throw new Error(
      'This pane is not one of several attempts. New Agent can give one task to several agents.',
    );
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

/** How far a worktree's work has got: landed, in a pull request, or checked. */
function Progress({ pane }: PaneProps): ReactNode {
  const { pull_request, checks = [], changes, landed: commits } = useWorktree(pane) ?? {};
  const landed = changes?.uncommitted ? null : commits;
  const state = overall(checks);
  const deciding = checks.filter((check) => check.state === state);
  if (!isWork(pane) || !(landed ?? pull_request ?? (state && state !== 'not_run'))) return null;
  const words = `${deciding.length === 1 ? deciding[0]?.name : 'checks'} ${state}`;
  return (
    <span className="sidebar-progress">
      {landed && <Status status="done" icon={GitMerge} worded="landed" />}
      {!landed && state && state !== 'not_run' && <CheckState state={state} words={words} />}
      {pull_request && (
        <CheckState
          state={pull_request.checks === 'none' ? 'not_run' : pull_request.checks}
          words={`#${pull_request.number}${pull_request.state === 'open' ? '' : ` ${pull_request.state}`}`}
        />
      )}
    </span>
  );
}

function SidebarExtras({ pane }: PaneProps): ReactNode {
  return (
    isWork(pane) && (
      <>
        <CommandButton
          command="review.open"
          pane={pane}
          icon={FileDiff}
          className="icon-button sidebar-review"
        />
        <Progress pane={pane} />
      </>
    )
  );
}

export const review = {
  commands: {
    'review.open': onPane((workbench, pane) => open(workbench, pane, false)),
    'review.land': onPane((workbench, pane) => open(workbench, pane, true)),
    'review.compare': onPane(compare),
  },
  outlets: { paneButtons: Buttons, afterSidebarPane: SidebarExtras },
} satisfies Feature;
