import { MonitorSmartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import { counted } from '@shared/wording';
import { CommandButton } from '../../workbench/commands/CommandButton';
import { type Feature, useUi } from '../../workbench/workbench';
import { PairDialog } from './PairDialog';
import { HeaderWatchers, SidebarWatchers } from './Watchers';

function PairButton(): ReactNode {
  const paired = useUi((state) => state.app.devices.length);
  return paired === 0 ? (
    <CommandButton command="phone.pair" icon={MonitorSmartphone} />
  ) : (
    <CommandButton command="phone.pair" icon={MonitorSmartphone} className="sidebar-row sidebar-devices">
      {counted(paired, 'device')}
    </CommandButton>
  );
}

export const devices = {
  commands: { 'phone.pair': (workbench) => workbench.set({ dialog: <PairDialog /> }) },
  outlets: { paneBadges: HeaderWatchers, sidebarFacts: SidebarWatchers, sidebarFooter: PairButton },
} satisfies Feature;
