// Where the person writes to a subagent that takes messages. The text stays until it has been taken.
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { SubagentSummary } from '@shared/api/subagents';
import type { PaneId } from '@shared/ids';
import { useWorkbench } from '../workbench';

export function MessageBox({ pane, subagent }: { pane: PaneId; subagent: SubagentSummary }): ReactNode {
  const workbench = useWorkbench();
  const [text, setText] = useState('');
  const [sending, setSending] = useState(false);
  const ready = text.trim() !== '' && !sending;
  const send = async (): Promise<void> => {
    setSending(true);
    if (await workbench.ask('subagents.input', { pane, agent: subagent.id, text })) setText('');
    setSending(false);
  };
  const sendOnEnter = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (ready) void send();
  };
  return (
    <div className="subagent-foot subagent-message">
      <textarea
        className="field"
        aria-label={`Message to ${subagent.label}`}
        placeholder="Message this subagent"
        value={text}
        readOnly={sending}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={sendOnEnter}
      />
      <button className="button" disabled={!ready} onClick={() => void send()}>
        Send
      </button>
    </div>
  );
}
