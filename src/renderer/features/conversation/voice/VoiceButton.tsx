import { Mic } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { IconButton } from '../../../ui/IconButton';
import { useShortcutLabel } from '../../../workbench/commands/bindings';
import { isConversation } from '../../../workbench/current';
import { useWorkbench } from '../../../workbench/workbench';
import { useVoiceMode } from './mode';

export function VoiceButton({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const on = useVoiceMode(pane.id);
  const shortcut = useShortcutLabel('voice.toggle');
  if (!isConversation(pane)) return null;
  return (
    <IconButton
      icon={Mic}
      className="voice-button"
      label="Voice mode"
      title={shortcut ? `Voice mode (${shortcut})` : 'Voice mode'}
      aria-pressed={on}
      keepsKeyboard
      onClick={() => workbench.run('voice.toggle', pane)}
    />
  );
}
