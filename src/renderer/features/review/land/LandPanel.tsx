// From a review to main: commit, check, land, and clear up.
import './land.css';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { WorktreeSummary } from '@shared/api/worktrees';
import { counted } from '@shared/wording';
import { Alert } from '../../../ui/Alert';
import { focusRef } from '../../../ui/refs';
import { Status } from '../../../ui/Status';
import { useAnswer } from '../../../workbench/panels/use-answer';
import { useUi } from '../../../workbench/workbench';
import { attemptsWith } from '../attempts';
import { useReviewing } from '../context';
import { PullRequestState } from '../PullRequestState';
import { ChecksStep, Question } from './ChecksStep';
import { CommitStep } from './CommitStep';
import { CleanUp, Discard } from './Ending';
import { LandStep } from './LandStep';
import { Step } from './Step';

function Landed({ worktree }: { worktree: WorktreeSummary }): ReactNode {
  const others = useUi(
    useShallow(({ app }) =>
      attemptsWith(app, worktree).filter((other) => other.id !== worktree.id && !other.landed),
    ),
  );
  const { landed, pull_request } = worktree;
  return (
    <Step title="Landed">
      <output>
        <Status status="done" worded={`It is in ${landed?.into}, as ${landed?.commit.slice(0, 7)}.`} />
      </output>
      {pull_request && <PullRequestState pullRequest={pull_request} />}
      {others.length > 0 && (
        <Discard
          worktrees={others}
          label={
            others.length > 1
              ? `Discard the ${counted(others.length, 'Other Attempt')}`
              : 'Discard the Other Attempt'
          }
        />
      )}
      <CleanUp worktree={worktree} />
    </Step>
  );
}

export function LandPanel({ worktree }: { worktree: WorktreeSummary | undefined }): ReactNode {
  const { pane, review, refresh } = useReviewing();
  const visible = useUi((state) => state.pageVisible && pane in state.app.panes);
  const task = useUi(({ app }) =>
    review.agent ? (/^(.*) · [^·]*$/.exec(app.panes[review.agent.block_id]?.title ?? '')?.[1] ?? '') : '',
  );
  // Both follow the review's own polling, which sees every change to the files and the branch.
  const stamp = `${review.tree} ${review.head} ${review.operation} ${review.files.filter(({ conflicted }) => conflicted).length}`;
  const uncommitted = useAnswer('review.get', { id: pane, scope: 'uncommitted' }, visible, stamp);
  const outlook = useAnswer(
    'worktrees.landing',
    { id: worktree?.id ?? '' },
    visible && worktree !== undefined,
    stamp,
  );
  const files = uncommitted.last?.files;
  const landed = Boolean(worktree?.landed);
  return (
    <aside ref={focusRef} tabIndex={-1} className="land" aria-label={worktree ? 'Check and land' : 'Commit'}>
      {worktree && <Question worktree={worktree} />}
      {files && (files.length > 0 || review.merge) && (
        <CommitStep
          key={review.operation}
          files={files}
          suggested={review.merge?.message ?? task}
          onCommitted={refresh}
        />
      )}
      {files?.length === 0 && !worktree && !review.merge && <p className="muted">Everything is committed.</p>}
      {worktree && <ChecksStep worktree={worktree} />}
      <Alert text={uncommitted.problem ?? outlook.problem} />
      {worktree && landed && <Landed worktree={worktree} />}
      {worktree && !landed && outlook.last && <LandStep worktree={worktree} outlook={outlook.last} />}
      {worktree && !landed && (
        <Step title="Discard">
          <Discard worktrees={[worktree]} label="Discard This Worktree" closes />
        </Step>
      )}
    </aside>
  );
}
