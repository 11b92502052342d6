import { Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '@shared/wording';
import { CommandButton } from '../../workbench/commands/CommandButton';
import { type Feature, useUi } from '../../workbench/workbench';
import { PairDialog } from './PairDialog';
import { HeaderWatchers, SidebarWatchers } from './Watchers';

function PairButton(): ReactNode {
  const paired = useUi((state) => state.app.devices.length);
  return (
    <CommandButton command="phone.pair" icon={Smartphone} className="sidebar-row">
      {paired === 0 ? 'Pair a phone' : counted(paired, 'device')}
    </CommandButton>
  );
}

export const devices = {
  commands: { 'phone.pair': (workbench) => workbench.set({ dialog: <PairDialog /> }) },
  outlets: { paneBadges: HeaderWatchers, sidebarPane: SidebarWatchers, sidebarFooter: PairButton },
} satisfies Feature;
