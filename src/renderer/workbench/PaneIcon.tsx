import { Server, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { PaneMark } from '../ui/Status';
import { hasAgent } from './current';
import type { Outlets } from './outlets';

export function kindOf(pane: PaneState): 'agent' | 'service' | 'shell' {
  return hasAgent(pane) || pane.typedAgent ? 'agent' : pane.listening.length > 0 ? 'service' : 'shell';
}

/** An agent's status, and a shell's or a service's own icon while it has none. */
export function PaneIcon({ pane, worktree }: Outlets['sidebarFacts']): ReactNode {
  const kind = kindOf(pane);
  if (kind === 'agent' || pane.status !== 'idle')
    return <PaneMark pane={{ ...pane, checks: worktree?.checks }} />;
  const Icon = kind === 'service' ? Server : Terminal;
  return (
    <span className="status">
      <Icon aria-label={kind} />
    </span>
  );
}
