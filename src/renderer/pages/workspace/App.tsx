import '../../workbench/layout/workspace.css';
import { type ReactNode, useLayoutEffect } from 'react';
import { applyTheme } from '../../ui/theme';
import { currentTheme } from '../../workbench/current';
import { Notices } from '../../workbench/layout/Notices';
import { Sidebar } from '../../workbench/layout/Sidebar';
import { Stage } from '../../workbench/layout/Stage';
import { TabBar } from '../../workbench/layout/TabBar';
import { Outlet } from '../../workbench/Outlet';
import { SettingsProblems } from '../../workbench/settings/SettingsProblems';
import { useUi, useWorkbench } from '../../workbench/workbench';

export function App(): ReactNode {
  const { client } = useWorkbench();
  const sidebarOpen = useUi((state) => state.sidebarOpen);

  const dialog = useUi((state) => state.dialog);
  const theme = useUi(currentTheme);
  useLayoutEffect(() => {
    applyTheme(theme);
    const { foreground, background, cursor, ansi } = theme;
    client.send({ type: 'appearance', appearance: { foreground, background, cursor, ansi: [...ansi] } });
  }, [client, theme]);
  return (
    <div className="app">
      {sidebarOpen && <Sidebar />}
      <main>
        <TabBar />
        <Notices />
        <SettingsProblems />
        <Outlet name="banner" />
        <Stage />
      </main>
      <Outlet name="aside" />
      {dialog}
    </div>
  );
}
