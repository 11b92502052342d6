import { Bot } from 'lucide-react';
import { lazy } from 'react';
import { togglePanel } from '../../workbench/panels/actions';
import { type Feature, onPane } from '../../workbench/workbench';
import { showSubagent } from './actions';

export const subagents = {
  commands: { 'panel.subagents': onPane((workbench, pane) => togglePanel(workbench, pane, 'subagents')) },
  entryActions: (workbench, pane) => ({ openSubagent: (id) => showSubagent(workbench, pane, id) }),
  panels: [
    {
      id: 'subagents',
      title: 'Subagents',
      icon: Bot,
      available: (pane) => pane.subagents.length > 0,
      active: (pane) => pane.subagents.some(({ state }) => state === 'working'),
      View: lazy(async () => ({ default: (await import('./SubagentsPanel')).SubagentsPanel })),
    },
  ],
} satisfies Feature;
