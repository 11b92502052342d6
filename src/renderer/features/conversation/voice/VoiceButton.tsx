import { Mic } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { useShortcutLabel } from '../../../workbench/commands/bindings';
import { useUi, useWorkbench } from '../../../workbench/workbench';

export function VoiceButton({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const on = useUi((state) => pane.id in state.voice);
  const shortcut = useShortcutLabel('voice.toggle');
  return (
    <button
      className="icon-button voice-button"
      aria-label="Voice mode"
      title={shortcut ? `Voice mode (${shortcut})` : 'Voice mode'}
      aria-pressed={on}
      onMouseDown={(event) => event.preventDefault()}
      onClick={() => workbench.run('voice.toggle', pane)}
    >
      <Mic />
    </button>
  );
}
