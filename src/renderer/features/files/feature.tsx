import { FolderTree } from 'lucide-react';
import { lazy } from 'react';
import type { PaneId } from '@shared/ids';
import { localFolder } from '../../workbench/current';
import { togglePanel } from '../../workbench/panels/actions';
import { type Action, type Feature, onPane, useWorkbench, type Workbench } from '../../workbench/workbench';

const FilesPanel = lazy(async () => ({ default: (await import('./FilesPanel')).FilesPanel }));

/** `attach` adds a file to the message that is being written in a pane. */
export const files = (
  attach: (workbench: Workbench, pane: PaneId, path: string) => void,
): Pick<Feature, 'panels'> & { commands: { 'panel.files': Action } } => ({
  commands: { 'panel.files': onPane((workbench, pane) => togglePanel(workbench, pane, 'files')) },
  panels: [
    {
      id: 'files',
      title: 'Files',
      icon: FolderTree,
      available: (pane) => localFolder(pane) !== undefined,
      active: () => false,
      View(props) {
        const workbench = useWorkbench();
        const { id, cwd } = props.pane;
        return <FilesPanel key={cwd} {...props} onAttach={(path) => attach(workbench, id, path)} />;
      },
    },
  ],
});
