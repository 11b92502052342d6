// A pane's oldest approval, if it has any, in the workspace.
import type { ReactNode } from 'react';
import type { Approval } from '@shared/api/approvals';
import type { PaneState } from '@shared/state';
import { goToPane } from '../../workbench/keyboard';
import { useWorkbench } from '../../workbench/workbench';
import { AnswerKeys } from './AnswerKeys';
import { ApprovalForm } from './ApprovalForm';
import { SshSecret } from './SshSecret';

export function PaneApproval({ pane }: { pane: PaneState }): ReactNode {
  const workbench = useWorkbench();
  const { approvals } = pane;
  const [approval] = approvals;
  return (
    <>
      <SshSecret pane={pane} />
      {approval && approval.kind !== 'secret' && (
        <ApprovalForm
          key={approval.id}
          approval={approval}
          behind={approvals.length - 1}
          send={(answer) => workbench.client.call('approvals.answer', answer)}
          onTooLate={(error) => workbench.set({ error })}
          onKeyboardLost={() => void goToPane(workbench, approval.block_id)}
        >
          <AnswerKeys />
        </ApprovalForm>
      )}
    </>
  );
}

/** For the inbox, where the answer takes the person nowhere. */
export function LoneApproval({ approval }: { approval: Approval }): ReactNode {
  const workbench = useWorkbench();
  return (
    <ApprovalForm
      key={approval.id}
      approval={approval}
      behind={0}
      send={(answer) => workbench.client.call('approvals.answer', answer)}
      onTooLate={(error) => workbench.set({ error })}
    />
  );
}
