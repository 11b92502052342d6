import './workspace/workspace.css';
import { type ReactNode, useLayoutEffect } from 'react';
import { PairDialog } from './devices/PairDialog';
import { currentTheme } from './terminal/options';
import { applyTheme } from './ui/theme';
import { useUi, useWorkbench } from './workbench';
import { Notices } from './workspace/Notices';
import { Sidebar } from './workspace/Sidebar';
import { Stage } from './workspace/Stage';
import { TabBar } from './workspace/TabBar';

function OpenDialog(): ReactNode {
  const dialog = useUi((state) => state.dialog);
  switch (dialog?.name) {
    case undefined:
      return null;
    case 'pair':
      return <PairDialog />;
  }
}

export function App(): ReactNode {
  const { client } = useWorkbench();
  const sidebarOpen = useUi((state) => state.sidebarOpen);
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
        <Stage />
      </main>
      <OpenDialog />
    </div>
  );
}
