import './workspace/workspace.css';
import { type ReactNode, useLayoutEffect } from 'react';
import { SettingsProblems } from './settings/SettingsProblems';
import { applyTheme, currentTheme } from './ui/theme';
import { Welcome } from './welcome/Welcome';
import { useUi, useWorkbench } from './workbench';
import { Notices } from './workspace/Notices';
import { Sidebar } from './workspace/Sidebar';
import { Stage } from './workspace/Stage';
import { TabBar } from './workspace/TabBar';

export function App(): ReactNode {
  const { client } = useWorkbench();
  const sidebarOpen = useUi((state) => state.sidebarOpen);
  const welcomed = useUi((state) => state.app.welcomed);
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
        <Stage />
      </main>
      {!welcomed && <Welcome />}
      {dialog}
    </div>
  );
}
