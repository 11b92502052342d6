import type { ReactNode } from 'react';
import { shortPath } from '../current';
import { useWorkbench } from '../workbench';

export function BrowseButton({ onChoose }: { onChoose: (folder: string) => void }): ReactNode {
  const workbench = useWorkbench();
  const browse = async (): Promise<void> => {
    const chosen = await workbench.client.desktop('chooseFolder');
    if (chosen) onChoose(shortPath(workbench.state.app, chosen));
  };
  return (
    <button type="button" className="button" onClick={() => void workbench.attempt(browse())}>
      Browse…
    </button>
  );
}
