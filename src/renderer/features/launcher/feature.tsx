import type { WorktreeSummary } from '@shared/api/worktrees';
import { paragraphs } from '@shared/draft';
import type { Feature, Workbench } from '../../workbench/workbench';
import { Launcher } from './Launcher';
import { draft, saveDraft } from './memory';

export function newAgentIn(workbench: Workbench, worktree: WorktreeSummary): void {
  workbench.set({ dialog: <Launcher key={worktree.id} from={undefined} within={worktree} /> });
}

export const launcher = {
  commands: {
    'agent.new': (workbench, pane) => workbench.set({ dialog: <Launcher from={pane} /> }),
    'agent.resume': (workbench, pane) =>
      workbench.set({ dialog: <Launcher key="past" from={pane} resuming /> }),
  },
  takeQuote(workbench, quote, from) {
    saveDraft(paragraphs(draft(), quote));
    return workbench.perform('agent.new', from);
  },
} satisfies Feature;
