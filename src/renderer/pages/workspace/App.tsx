import '../../workbench/layout/workspace.css';
import { type ReactNode, useLayoutEffect } from 'react';
import { applyTheme, chromeOf } from '../../ui/theme';
import { ChordHints } from '../../workbench/commands/ChordHints';
import { currentTheme } from '../../workbench/current';
import { EachMachine, OnMachine } from '../../workbench/EachMachine';
import { Failures, Notices } from '../../workbench/layout/Notices';
import { Stage } from '../../workbench/layout/Stage';
import { TitleBar } from '../../workbench/layout/TitleBar';
import { Outlet } from '../../workbench/Outlet';
import { SettingsProblems } from '../../workbench/settings/SettingsProblems';
import { Sidebar } from '../../workbench/sidebar/Sidebar';
import { usePage, useUi, useWorkbench } from '../../workbench/workbench';

/** `children` are the toasts of the surface that it is on. */
export function App({ children }: { children: ReactNode }): ReactNode {
  const { client } = useWorkbench();
  const workbenches = usePage((page) => page.workbenches);
  const shown = usePage((page) => page.shown);
  const dialogBy = usePage((page) => page.dialogBy);
  const sidebarOpen = useUi((state) => state.sidebarOpen);

  const dialog = useUi((state) => state.dialog);
  const theme = useUi(currentTheme);
  useLayoutEffect(() => {
    applyTheme(theme);
    const { foreground, background, cursor, ansi } = theme;
    void client.desktop('colourWindowButtons', chromeOf(theme), foreground);
    for (const each of workbenches)
      each.client.send({
        type: 'appearance',
        appearance: { foreground, background, cursor, ansi: [...ansi] },
      });
  }, [client, workbenches, theme]);
  return (
    <div className="app" data-machine={shown.client.machine ?? ''}>
      <OnMachine workbench={shown}>
        <TitleBar />
      </OnMachine>
      <div className="app-body">
        {sidebarOpen && <Sidebar />}
        <main>
          <EachMachine>
            <Stage />
          </EachMachine>
          <OnMachine workbench={shown}>
            <Outlet name="overPanes" />
          </OnMachine>
          <ChordHints />
          <div className="toasts">
            {children}
            <EachMachine>
              <Notices />
            </EachMachine>
            <Failures />
            <SettingsProblems />
          </div>
        </main>
        <OnMachine workbench={shown}>
          <Outlet name="aside" />
        </OnMachine>
      </div>
      {dialog && <OnMachine workbench={dialogBy}>{dialog}</OnMachine>}
    </div>
  );
}
