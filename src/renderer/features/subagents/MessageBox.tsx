// Where the person writes to a subagent, or reads why they cannot. The text stays until it has been taken, even if
// they look at another subagent, or this one ends.
import { type ReactNode, useState } from 'react';
import { createStore, useStore } from 'zustand';
import type { SubagentSummary } from '@shared/api/subagents';
import type { PaneId } from '@shared/ids';
import { onEnter } from '../../ui/ime';
import { useWorkbench } from '../../workbench/workbench';

/** By pane and subagent. */
const drafts = createStore<Record<string, string>>(() => ({}));

export function MessageBox({ pane, subagent }: { pane: PaneId; subagent: SubagentSummary }): ReactNode {
  const workbench = useWorkbench();
  const key = workbench.keyOf(`${pane} ${subagent.id}`);
  const text = useStore(drafts, (all) => all[key] ?? '');
  const setText = (draft: string): void => drafts.setState({ [key]: draft });
  const [sending, setSending] = useState(false);
  const open = subagent.takes_messages;
  const ready = open && text.trim() !== '' && !sending;
  const send = async (): Promise<void> => {
    setSending(true);
    if (await workbench.ask('subagents.input', { pane, agent: subagent.id, text })) setText('');
    setSending(false);
  };
  return (
    <>
      {!open && (
        <p className="subagent-foot muted">
          {subagent.why_no_messages}
          {text !== '' && ' This one was not sent:'}
        </p>
      )}
      {(open || text !== '') && (
        <div className="subagent-foot subagent-message">
          <textarea
            className="field"
            aria-label={`Message to ${subagent.label}`}
            placeholder="Message this subagent"
            value={text}
            readOnly={sending}
            onChange={(event) => setText(event.target.value)}
            onKeyDown={onEnter(() => ready && send())}
          />
          <button
            className="button"
            disabled={open && !ready}
            onClick={() => (open ? void send() : setText(''))}
          >
            {open ? 'Send' : 'Discard'}
          </button>
        </div>
      )}
    </>
  );
}
