import { Mic } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { IconButton } from '../../../ui/IconButton';
import { useShortcutLabel } from '../../../workbench/commands/bindings';
import { useWorkbench } from '../../../workbench/workbench';
import { useVoiceMode } from './mode';

/** The composer has the button. Voice mode hides the composer, so the pane's header has it then. */
export function LeaveVoiceButton({ pane }: { pane: PaneState }): ReactNode {
  return useVoiceMode(pane.id) && <VoiceButton pane={pane} />;
}

export function VoiceButton({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const on = useVoiceMode(pane.id);
  const shortcut = useShortcutLabel('voice.toggle');
  return (
    <IconButton
      icon={Mic}
      label="Voice mode"
      title={shortcut ? `Voice mode (${shortcut})` : 'Voice mode'}
      aria-pressed={on}
      keepsKeyboard
      onClick={() => workbench.run('voice.toggle', pane)}
    />
  );
}
