import '../../workbench/layout/workspace.css';
import { type ReactNode, useLayoutEffect } from 'react';
import { applyTheme, chromeOf } from '../../ui/theme';
import { ChordHints } from '../../workbench/commands/ChordHints';
import { currentTheme } from '../../workbench/current';
import { Notices } from '../../workbench/layout/Notices';
import { Stage } from '../../workbench/layout/Stage';
import { TitleBar } from '../../workbench/layout/TitleBar';
import { Outlet } from '../../workbench/Outlet';
import { SettingsProblems } from '../../workbench/settings/SettingsProblems';
import { Sidebar } from '../../workbench/sidebar/Sidebar';
import { useUi, useWorkbench } from '../../workbench/workbench';

/** `children` are the toasts of the surface that it is on. */
export function App({ children }: { children: ReactNode }): ReactNode {
  const { client } = useWorkbench();
  const sidebarOpen = useUi((state) => state.sidebarOpen);

  const dialog = useUi((state) => state.dialog);
  const theme = useUi(currentTheme);
  useLayoutEffect(() => {
    applyTheme(theme);
    const { foreground, background, cursor, ansi } = theme;
    void client.desktop('colourWindowButtons', chromeOf(theme), foreground);
    client.send({ type: 'appearance', appearance: { foreground, background, cursor, ansi: [...ansi] } });
  }, [client, theme]);
  return (
    <div className="app">
      <TitleBar />
      <div className="app-body">
        {sidebarOpen && <Sidebar />}
        <main>
          <Stage />
          <ChordHints />
          <div className="toasts">
            {children}
            <Notices />
            <SettingsProblems />
          </div>
        </main>
        <Outlet name="aside" />
      </div>
      {dialog}
    </div>
  );
}
