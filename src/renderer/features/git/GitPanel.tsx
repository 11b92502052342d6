// The branch, its commits, and each file that differs from the merge base.
import './git.css';
import { GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { GitChanges } from '@shared/api/panels';
import { revealed } from '../../transcript/text/plain';
import { CommandButton } from '../../workbench/commands/CommandButton';
import type { PanelProps } from '../../workbench/outlets';
import { useAnswer } from '../../workbench/panels/use-answer';
import { FileChange } from './FileChange';

/** Each open diff costs a run of git, so in a longer list they start folded. */
const UNFOLDED_FILES = 10;
const SHORT_ID_CHARS = 7;

function comparison({ head, base, against }: GitChanges): string {
  if (!head) return 'No commits yet';
  return against ? `since ${against}, at ${base.slice(0, SHORT_ID_CHARS)}` : 'since the last commit';
}

function Commits({ changes: { commits, more_commits } }: { changes: GitChanges }): ReactNode {
  return (
    <details className="git-commits">
      <summary>
        {more_commits && 'The latest '}
        {commits.length} {commits.length === 1 ? 'commit' : 'commits'}
      </summary>
      <ul aria-label="Commits">
        {commits.map(({ id, author, subject }) => (
          <li key={id} title={`${subject}\n${author}`}>
            <code className="muted">{id}</code>
            <span className="clip">{revealed(subject)}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}

function Changes({ pane, showing }: PanelProps): ReactNode {
  const { value: changes, problem } = useAnswer('git.changes', { directory: pane.cwd }, showing);
  if (!changes) return <p className="panel-note">{problem ?? 'Asking git…'}</p>;
  const { top, base, branch, head, files, commits, more_files } = changes;
  return (
    <div className="git">
      <p className="git-branch">
        <GitBranch />
        <strong className="clip">{branch ?? `Detached at ${head?.slice(0, SHORT_ID_CHARS)}`}</strong>{' '}
        <span className="muted">{comparison(changes)}</span>
        <CommandButton command="review.open" pane={pane} className="button small">
          Review
        </CommandButton>
      </p>
      {changes.operation && <p className="panel-note problem">It is in the middle of {changes.operation}.</p>}
      {commits.length > 0 && <Commits changes={changes} />}
      {files.length === 0 ? (
        <p className="panel-note">No files have changed.</p>
      ) : (
        <ul aria-label="Changed files">
          {files.map((file) => (
            <FileChange
              // A file that was taken out of the index is both deleted and untracked.
              key={`${file.change === 'deleted'} ${file.name}`}
              top={top}
              base={base}
              file={file}
              unfolded={files.length <= UNFOLDED_FILES}
              showing={showing}
            />
          ))}
        </ul>
      )}
      {more_files > 0 && <p className="panel-note">{more_files.toLocaleString('en')} more not shown.</p>}
    </div>
  );
}

export function GitPanel(props: PanelProps): ReactNode {
  return <Changes key={props.pane.cwd} {...props} />;
}
