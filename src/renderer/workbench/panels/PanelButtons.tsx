// In a pane's header: a button for each panel, or one menu of them where the pane is narrow.
import { LayoutDashboard } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import type { PaneState } from '@shared/state';
import { IconButton } from '../../ui/IconButton';
import { openMenuBelow } from '../dialogs/ContextMenu';
import type { Panel } from '../outlets';
import { useUi, useWorkbench } from '../workbench';
import { isOpen, offeredPanels, panelItems, togglePanel } from './actions';

function PanelButton({ pane, panel }: { pane: PaneState; panel: Panel }): ReactNode {
  const workbench = useWorkbench();
  const open = useUi((state) => isOpen(state, pane.id, panel.id));
  const active = useUi(() => panel.active(pane));
  return (
    <IconButton
      icon={panel.icon}
      className="panel-button"
      label={`${panel.title} panel`}
      title={`${panel.title} panel${active ? ', with activity' : ''}`}
      aria-pressed={open}
      data-activity={active || undefined}
      keepsKeyboard
      onClick={() => togglePanel(workbench, pane, panel.id)}
    />
  );
}

export function PanelButtons({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const panels = useUi(useShallow((state) => offeredPanels(state, pane)));
  const active = useUi(() => panels.some((panel) => panel.active(pane)));
  return (
    <>
      {panels.map((panel) => (
        <PanelButton key={panel.id} pane={pane} panel={panel} />
      ))}
      <IconButton
        icon={LayoutDashboard}
        className="panel-menu"
        label="Panels"
        title={active ? 'Panels, with activity' : 'Panels'}
        aria-haspopup="menu"
        data-activity={active || undefined}
        keepsKeyboard
        onClick={(event) => openMenuBelow(workbench, event.currentTarget, [panelItems(workbench, pane)])}
      />
    </>
  );
}
