import './sidebar.css';
import { clamp } from 'es-toolkit';
import { FolderPlus, SquarePen } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Splitter } from '../../ui/Splitter';
import { CommandButton } from '../commands/CommandButton';
import { EachMachine, OnMachine } from '../EachMachine';
import { Outlet } from '../Outlet';
import { usePage, useUi } from '../workbench';
import { WorkspaceRows } from './WorkspaceRows';

const WIDTH_KEY = 'sidebar-width';
const WIDTHS = { least: 180, usual: 280, most: 520 };

/** Up and Down go from row to row. */
function moveAmongRows(event: KeyboardEvent<HTMLElement>): void {
  const step = event.key === 'ArrowUp' ? -1 : event.key === 'ArrowDown' && 1;
  if (!step || event.altKey) return;
  const rows = [...event.currentTarget.querySelectorAll<HTMLElement>('.sidebar-row, .row-main')];
  rows[rows.findIndex((row) => row === document.activeElement) + step]?.focus();
  event.preventDefault();
}

/** Machines have headings only when there are several. */
function MachineRows(): ReactNode {
  const several = usePage(({ workbenches }) => workbenches.length > 1);
  const machine = useUi((state) => state.machine);
  const rows = useUi((state) => state.app.workspaces).map((workspace) => (
    <WorkspaceRows key={workspace.id} workspace={workspace} />
  ));
  if (!several) return rows;
  return (
    <li className="sidebar-machine" data-machine={machine?.id ?? ''} data-state={machine?.state}>
      <Outlet name="sidebarMachine" />
      <ul>{rows}</ul>
    </li>
  );
}

export function Sidebar(): ReactNode {
  const shown = usePage((page) => page.shown);
  const [width, setWidth] = useState(() => Number(localStorage.getItem(WIDTH_KEY)) || WIDTHS.usual);
  const resize = (ratio: number): void => {
    const pixels = Math.round(clamp(ratio * innerWidth, WIDTHS.least, WIDTHS.most));
    localStorage.setItem(WIDTH_KEY, String(pixels));
    setWidth(pixels);
  };
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- It only hears its buttons' keys
    <aside className="sidebar" aria-label="Workspaces" style={{ width }} onKeyDown={moveAmongRows}>
      <div className="sidebar-header">
        <OnMachine workbench={shown}>
          <Outlet name="sidebarHeader" />
          <CommandButton command="agent.new" icon={SquarePen} className="sidebar-row">
            New agent
          </CommandButton>
        </OnMachine>
      </div>
      <ul className="sidebar-list">
        <EachMachine>
          <MachineRows />
        </EachMachine>
      </ul>
      <div className="sidebar-footer">
        <OnMachine workbench={shown}>
          <CommandButton command="project.open" icon={FolderPlus} className="sidebar-row">
            Open project
          </CommandButton>
          <Outlet name="sidebarFooter" />
        </OnMachine>
      </div>
      <Splitter
        label="Resize the sidebar"
        axis="row"
        ratio={width / innerWidth}
        usual={WIDTHS.usual / innerWidth}
        within=".app-body"
        onMove={resize}
      />
    </aside>
  );
}
