// A pane's oldest approval, if it has any, in the workspace.
import { type ReactNode, useState } from 'react';
import type { PaneState } from '@shared/state';
import { Shortcut } from '../commands/CommandButton';
import { useKeyboardOffer, withoutKeyboard } from '../drawer/use-keyboard-offer';
import { useWorkbench } from '../workbench';
import { goToPane } from '../workspace/actions';
import { ApprovalForm } from './ApprovalForm';

export function PaneApproval({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const { approvals } = pane;
  const [approval] = approvals;
  // ssh's question for a password takes the keyboard under the same rules as the drawer's box.
  const secret = approval?.kind === 'secret' ? approval.id : undefined;
  const [focusedOn, setFocusedOn] = useState<string>();
  const [hindrance, withdrawOffer] = useKeyboardOffer(pane, secret, () =>
    workbench.run('approval.focus', pane),
  );
  const noteFocus = (focused: boolean): void => {
    if (secret) withdrawOffer(secret);
    setFocusedOn(focused ? secret : undefined);
  };
  return (
    approval && (
      <ApprovalForm
        key={approval.id}
        approval={approval}
        behind={approvals.length - 1}
        send={(answer) => workbench.client.call('approvals.answer', answer)}
        onTooLate={(error) => workbench.set({ error })}
        onKeyboardLost={() => void goToPane(workbench, approval.block_id)}
        onSecretFocus={noteFocus}
        secretNote={focusedOn === secret ? undefined : withoutKeyboard(hindrance)}
      >
        <Shortcut command="approval.focus" />
      </ApprovalForm>
    )
  );
}
