import { GitPullRequest } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PullRequest } from '@shared/api/worktrees';
import { useWorkbench } from '../../workbench/workbench';
import { CheckState } from './CheckState';

export function PullRequestState({
  pullRequest: { number, url, state, checks, problem },
}: {
  pullRequest: PullRequest;
}): ReactNode {
  const workbench = useWorkbench();
  return (
    <p className="pull-request">
      <GitPullRequest />
      <a
        href={url}
        title={url}
        onClick={(event) => {
          event.preventDefault();
          void workbench.attempt(workbench.client.desktop('openLink', url));
        }}
      >
        Pull request #{number}
      </a>
      {state}
      {checks !== 'none' && <CheckState state={checks} words={`checks ${checks}`} />}
      {problem && <span className="muted">This may be out of date. {problem}</span>}
    </p>
  );
}
