import { FolderTree, GitCompareArrows } from 'lucide-react';
import { lazy } from 'react';
import { localFolder } from '../../features/connections/place';
import { SUBAGENTS_PANEL } from '../../features/subagents/feature';
import type { Panel } from '../outlets';

export const BUILT_IN_PANELS: readonly Panel[] = [
  SUBAGENTS_PANEL,
  {
    id: 'git',
    title: 'Git',
    icon: GitCompareArrows,
    available: (pane) => pane.branch !== null,
    // Git is not run for a closed panel, so the dot can say only that an agent is at work in the checkout.
    active: (pane) => pane.provider !== null && pane.status === 'working',
    View: lazy(async () => ({ default: (await import('../../features/git/GitPanel')).GitPanel })),
  },
  {
    id: 'files',
    title: 'Files',
    icon: FolderTree,
    available: (pane) => localFolder(pane) !== undefined,
    active: () => false,
    View: lazy(async () => ({ default: (await import('../../features/files/FilesPanel')).FilesPanel })),
  },
];
