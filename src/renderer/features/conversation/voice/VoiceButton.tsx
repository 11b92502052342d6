import { Mic } from 'lucide-react';
import type { ReactNode } from 'react';
import type { PaneState } from '@shared/state';
import { useShortcutLabel } from '../../../workbench/commands/bindings';
import { converses } from '../../../workbench/current';
import { useWorkbench } from '../../../workbench/workbench';
import { useVoiceMode } from './mode';

export function VoiceButton({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const on = useVoiceMode(pane.id);
  const shortcut = useShortcutLabel('voice.toggle');
  if (!converses(pane)) return null;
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
