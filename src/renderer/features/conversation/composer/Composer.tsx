// Where the person writes to an agent: the queue, the box, and a footer with the mode, the model and the buttons.
import './composer.css';
import './popups.css';
import { ArrowUp, Square } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { useStore } from 'zustand';
import type { PaneState } from '@shared/state';
import type { ConversationState } from '@shared/transcript';
import { Alert } from '../../../ui/Alert';
import { IconButton } from '../../../ui/IconButton';
import { useWorkbench } from '../../../workbench/workbench';
import { AttachButtons } from '../attachments/AttachButtons';
import { DropZone } from '../attachments/DropZone';
import { TrayView } from '../attachments/TrayView';
import { Facts } from './Facts';
import { MessageBox } from './MessageBox';
import { Queue } from './Queue';
import { SecretWarning } from './SecretWarning';
import { Switches } from './Switches';
import { UntoldChip } from './UntoldChip';
import { useDraft } from './use-draft';
import { useKeyboard } from './use-keyboard';
import { useListing } from './use-listing';

interface Props {
  pane: PaneState;
  conversation: ConversationState;
  /** It should have the keyboard whenever no dialog does. */
  focused: boolean;
  /** More buttons for its footer. */
  children?: ReactNode;
}

export function Composer({ pane, conversation, focused, children }: Props): ReactNode {
  const { client } = useWorkbench();
  const { id } = pane;
  const box = useRef<HTMLTextAreaElement>(null);
  const draft = useDraft(id, conversation);
  const blank = useStore(draft.store, ({ text }) => text.trim() === '');
  const attached = useStore(draft.tray.store, ({ tiles }) => tiles.length > 0);
  const problem = useStore(draft.store, (state) => state.problem);
  const listing = useListing(id, conversation.starting);

  const focusBox = (): void => box.current?.focus();
  /** Every control hands the keyboard back to the box. */
  const act = (work: () => Promise<unknown>): void => {
    focusBox();
    void draft.attempt(work);
  };
  const interrupt = (): void => act(() => client.call('conversation.interrupt', { id }));
  const escape = (): void => (draft.tray.holding ? draft.tray.release() : interrupt());
  useKeyboard(box, pane, focused, escape);

  return (
    <div className="composer">
      <DropZone onFiles={(files) => act(() => draft.tray.add(files))} />
      <Queue
        conversation={conversation}
        onWithdraw={({ message_id, attachments }) =>
          act(() => draft.withdraw(message_id, attachments?.length))
        }
        onSendNow={() => act(() => client.call('conversation.retry', { id }))}
      />
      <SecretWarning pane={pane} draft={draft} />
      <Alert text={problem} />
      <div className="composer-frame">
        <UntoldChip
          commands={conversation.untold_commands}
          onRemove={(withhold_to) => act(() => client.call('conversation.update', { id, withhold_to }))}
        />
        <TrayView tray={draft.tray} onDone={focusBox} />
        <MessageBox
          ref={box}
          pane={id}
          draft={draft}
          conversation={conversation}
          listing={listing}
          onEscape={escape}
        />
        <div className="composer-footer">
          <AttachButtons tray={draft.tray} onDone={focusBox} />
          {children}
          <Switches
            conversation={conversation}
            listing={listing}
            onChoose={(choice) => act(() => client.call('conversation.update', { id, ...choice }))}
          />
          <Facts conversation={conversation} />
          {conversation.working && (
            <IconButton icon={Square} className="stop" label="Stop" title="Stop (Esc)" onClick={interrupt} />
          )}
          <IconButton
            icon={ArrowUp}
            className="send"
            label="Send"
            title={conversation.working ? 'Send when this turn ends (Enter)' : 'Send (Enter)'}
            disabled={blank && !attached}
            onClick={() => act(() => draft.send())}
          />
        </div>
      </div>
    </div>
  );
}
