import { GitCompareArrows } from 'lucide-react';
import { lazy } from 'react';
import { togglePanel } from '../../workbench/panels/actions';
import { type Feature, onPane } from '../../workbench/workbench';

export const git = {
  commands: { 'panel.git': onPane((workbench, pane) => togglePanel(workbench, pane, 'git')) },
  panels: [
    {
      id: 'git',
      title: 'Git',
      icon: GitCompareArrows,
      available: (pane) => pane.branch !== null,
      // Git is not run for a closed panel, so the dot can say only that an agent is at work in the checkout.
      active: () => false,
      View: lazy(async () => ({ default: (await import('./GitPanel')).GitPanel })),
    },
  ],
} satisfies Feature;
