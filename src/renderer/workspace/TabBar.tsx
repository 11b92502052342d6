import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../commands/CommandButton';
import { useUi, useWorkbench } from '../workbench';
import { currentWorkspace } from './current';

export function TabBar(): ReactNode {
  const workbench = useWorkbench();
  const workspace = useUi((state) => currentWorkspace(state.app));
  const panes = useUi((state) => state.app.panes);
  return (
    <nav className="tab-bar" aria-label="Tabs">
      <ul className="tabs">
        {workspace?.tabs.map((tab) => (
          <li key={tab.id} className="tab" data-active={tab.id === workspace.activeTab || undefined}>
            <button
              className="tab-label clip"
              aria-current={tab.id === workspace.activeTab}
              onClick={() => workbench.act('panes.focus', { id: tab.focused })}
            >
              {tab.title ?? panes[tab.focused]?.title}
            </button>
          </li>
        ))}
      </ul>
      <CommandButton command="tab.new" icon={Plus} />
    </nav>
  );
}
