// A terminal pane's folded drawer, in its header. It has words once there is something in it.
import { PanelBottom } from 'lucide-react';
import type { ReactNode } from 'react';
import { holderOf } from '../../terminal/holder';
import { CommandButton } from '../../workbench/commands/CommandButton';
import type { PaneProps } from '../../workbench/outlets';

export function DrawerChip({ pane }: PaneProps): ReactNode {
  const { view, drawerOpen, drawerOffer, sharedShell: shell } = pane;
  if (view !== 'term' || drawerOpen) return null;
  if (!shell && drawerOffer === null)
    return (
      <CommandButton
        command="drawer.toggle"
        pane={pane}
        icon={PanelBottom}
        className="icon-button pane-tools"
      />
    );
  const holder = shell ? holderOf(shell, pane.sharing) : undefined;
  const tone = holder?.tone ?? 'quiet';
  return (
    <CommandButton command="drawer.toggle" pane={pane} icon={PanelBottom} className={`drawer-chip ${tone}`}>
      <span className="clip">{holder && tone !== 'quiet' ? holder.text : 'Shared shell'}</span>
    </CommandButton>
  );
}
