import { Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandButton } from '../commands/CommandButton';

export function Sidebar(): ReactNode {
  return (
    <aside className="sidebar" aria-label="Workspaces">
      <span className="spacer" />
      <CommandButton command="phone.pair" icon={Smartphone} className="sidebar-row">
        Pair a phone
      </CommandButton>
    </aside>
  );
}
