// A conversation with nothing in it yet: what to do, or that its agent must be installed first.
import { type ReactNode, useEffect, useState } from 'react';
import type { ProviderSummary } from '@shared/api/agents';
import type { PaneState } from '@shared/state';
import { ProblemCard } from '../../transcript/entries/ProblemCard';
import { useWorkbench } from '../../workbench/workbench';

export function EmptyConversation({ pane, name }: { pane: PaneState; name: string }): ReactNode {
  const workbench = useWorkbench();
  const [provider, setProvider] = useState<ProviderSummary>();
  const { provider: id, drawerOpen } = pane;
  // Asked again when the drawer closes, since that is where it gets installed.
  useEffect(() => {
    void workbench
      .ask('providers.list', {})
      .then((answer) => setProvider(answer?.providers.find((each) => each.id === id)));
  }, [workbench, id, drawerOpen]);

  if (provider && !provider.found) {
    return (
      <ProblemCard
        text={`${name} is not installed, or is not on your PATH. Once it is, send a message below.`}
        problem={{ kind: 'missing', command: provider.install, retry: false }}
        fold="missing"
        current
      />
    );
  }
  return (
    <div className="empty">
      <h2>{name}</h2>
      <p>
        {pane.waiting
          ? 'It starts once its worktree is ready.'
          : 'Ask a question or describe a task below. You and the agent share the shell in the drawer.'}
      </p>
    </div>
  );
}
