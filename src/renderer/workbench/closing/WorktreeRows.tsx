// The part of the closing question that is about worktrees: an offer for each clean one, and a reason for the rest.
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import { listNames, type Outlook } from '@shared/api/worktrees';
import { revealed } from '../../transcript/text/plain';
import { shortPath } from '../current';
import { useWorkbench } from '../workbench';

/** The person is agreeing to delete them, so they see as many as a dialog can hold. */
const IGNORED_SHOWN = 20;

interface Props {
  worktrees: Outlook[];
  removing: Outlook[];
  onToggle: (worktree: Outlook) => void;
}

export function verdict({ reason, ignored, keeps_branch }: Outlook): string {
  if (reason) return reason;
  const branch = keeps_branch ? ' Its branch stays.' : '';
  if (ignored.length === 0) return `It has no changes or unmerged commits.${branch}`;
  return `Removing it deletes these ignored files: ${listNames(ignored, IGNORED_SHOWN)}${branch && `.${branch}`}`;
}

export function Teardown({ worktree: { teardown, reason } }: { worktree: Outlook }): ReactNode {
  return (
    teardown &&
    !reason && (
      <span className="muted">
        Its teardown runs first: <code>{revealed(teardown)}</code>
      </span>
    )
  );
}

export function WorktreeRows({ worktrees, removing, onToggle }: Props): ReactNode {
  const { app } = useWorkbench().state;
  const one = worktrees.length === 1;
  return (
    <>
      <p>
        {worktrees.every(({ reason }) => reason)
          ? `${one ? 'This worktree is' : 'These worktrees are'} kept:`
          : `${one ? 'This worktree' : 'A clean worktree'} can be removed, with its branch:`}
      </p>
      <ul className="rows" aria-label="Worktrees">
        {worktrees.map((worktree) => (
          <li key={worktree.path} className="closing-worktree">
            <div>
              <strong>
                <GitBranch /> {worktree.branch}
              </strong>
              <span className="muted">{shortPath(app, worktree.path)}</span>
              <span data-caution={(!worktree.reason && worktree.ignored.length > 0) || undefined}>
                {verdict(worktree)}
              </span>
              <Teardown worktree={worktree} />
            </div>
            {worktree.reason ? (
              <span className="muted">Kept</span>
            ) : (
              <label className="keep">
                <input
                  type="checkbox"
                  aria-label={`Remove ${worktree.branch}`}
                  checked={removing.includes(worktree)}
                  onChange={() => onToggle(worktree)}
                />
                Remove
              </label>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}
