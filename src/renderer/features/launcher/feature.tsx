import { paragraphs } from '@shared/draft';
import type { Feature } from '../../workbench/workbench';
import { Launcher } from './Launcher';
import { draft, saveDraft } from './memory';

export const launcher = {
  commands: {
    'agent.new': (workbench, pane) => workbench.set({ dialog: <Launcher from={pane} /> }),
  },
  takeQuote(workbench, quote, from) {
    saveDraft(paragraphs(draft(), quote));
    return workbench.perform('agent.new', from);
  },
} satisfies Feature;
