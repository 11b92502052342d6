import { Bot } from 'lucide-react';
import { lazy } from 'react';
import type { Panel } from '../../workbench/outlets';

export const SUBAGENTS_PANEL: Panel = {
  id: 'subagents',
  title: 'Subagents',
  icon: Bot,
  available: (pane) => pane.subagents.length > 0,
  active: (pane) => pane.subagents.some(({ state }) => state === 'working'),
  View: lazy(async () => ({ default: (await import('./SubagentsPanel')).SubagentsPanel })),
};
