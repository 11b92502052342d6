// Several attempts at one task, side by side.
import './comparison.css';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import type { WorktreeSummary } from '@shared/api/worktrees';
import { providerName } from '@shared/providers';
import { counted } from '@shared/wording';
import { DiffCounts } from '../../transcript/entries/DiffView';
import { revealed } from '../../transcript/text/plain';
import { Alert, useAttempt } from '../../ui/Alert';
import { Status } from '../../ui/Status';
import { durationText } from '../../ui/times';
import { Modal } from '../../workbench/dialogs/Modal';
import { useAnswer } from '../../workbench/panels/use-answer';
import { paneIn } from '../../workbench/use-worktree';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { attemptsWith } from './attempts';
import { CheckState } from './CheckState';
import { ReviewDialog } from './ReviewDialog';

/** The review has the rest. */
const LISTED_FILES = 12;

function Attempt({ worktree }: { worktree: WorktreeSummary }): ReactNode {
  const workbench = useWorkbench();
  const { id, branch, effort, checks, block_ids, landed } = worktree;
  const status = useUi(
    ({ app }) => block_ids.map((pane) => app.panes[pane]).find((pane) => pane?.provider)?.status,
  );
  const { last: changes, problem } = useAnswer(
    'worktrees.changes',
    { id },
    useUi((state) => state.pageVisible),
  );
  const [failure, attempt] = useAttempt();
  const review = async (landing: boolean): Promise<void> =>
    workbench.set({ dialog: <ReviewDialog pane={await paneIn(workbench, worktree)} landing={landing} /> });
  const files = changes?.files ?? [];
  return (
    <li aria-label={branch}>
      <div>
        <h3>
          {effort.provider ? providerName(effort.provider) : 'A shell'}{' '}
          {landed ? (
            <Status status="done" worded="landed" />
          ) : (
            status && status !== 'idle' && <Status status={status} worded />
          )}
        </h3>
        <p className="muted clip">{[effort.model, branch].filter(Boolean).join(' · ')}</p>
      </div>
      <dl>
        <dt>Time</dt>
        <dd>{effort.worked_ms > 0 ? durationText(effort.worked_ms) : 'No turn has ended'}</dd>
        <dt>Cost</dt>
        <dd>
          {effort.cost_usd === undefined
            ? 'Not reported'
            : effort.cost_usd < 0.01
              ? '<$0.01'
              : `$${effort.cost_usd.toFixed(2)}`}
        </dd>
        <dt>Changes</dt>
        <dd>
          {changes && counted(files.length + changes.more_files, 'file')}{' '}
          <DiffCounts diffs={files.flatMap(({ lines }) => lines ?? [])} />
        </dd>
        {checks.map(({ name, state }) => [
          <dt key={`name ${name}`} className="clip">
            {name}
          </dt>,
          <dd key={name}>
            <CheckState state={state} />
          </dd>,
        ])}
      </dl>
      <ul aria-label="Changed files">
        {files.slice(0, LISTED_FILES).map(({ name, lines }) => (
          <li key={name}>
            <span className="clip spacer">{revealed(name)}</span>
            {lines && <DiffCounts diffs={[lines]} />}
          </li>
        ))}
        {files.length > LISTED_FILES && <li className="muted">and {files.length - LISTED_FILES} more</li>}
      </ul>
      <div className="attempt-actions">
        <button className="button" onClick={() => attempt(review(false))}>
          Review
        </button>
        <button className="button" onClick={() => attempt(review(true))}>
          Land…
        </button>
        <Alert text={failure ?? problem} />
      </div>
    </li>
  );
}

export function Comparison({ of }: { of: WorktreeSummary }): ReactNode {
  const { client } = useWorkbench();
  const attempts = useUi(useShallow(({ app }) => attemptsWith(app, of)));
  const [failure, attempt, busy] = useAttempt();
  return (
    <Modal title={`${counted(attempts.length, 'attempt')} at one task`} className="comparison">
      <ul className="attempts" aria-label="Attempts">
        {attempts.map((worktree) => (
          <Attempt key={worktree.id} worktree={worktree} />
        ))}
      </ul>
      <Alert className="modal-failure" text={failure} />
      <div className="modal-footer">
        <p className="modal-hint muted">Landing one offers to discard the others.</p>
        {attempts.some(({ checks }) => checks.length > 0) && (
          <button
            className="button"
            aria-busy={busy}
            onClick={() => attempt(Promise.all(attempts.map(({ id }) => client.call('checks.run', { id }))))}
          >
            Run All Checks{busy && '…'}
          </button>
        )}
      </div>
    </Modal>
  );
}
