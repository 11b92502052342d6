// A pane's oldest approval, shown on every part of its page. A device that may not answer is sent none.
import './agent.css';
import type { ReactNode } from 'react';
import type { Approval } from '@shared/api/approvals';
import type { WatchedPane } from '@shared/viewer';
import { ApprovalForm } from '../../../features/approvals/ApprovalForm';
import { ask, tell } from '../ask';

export function PhoneApproval({ approval, behind }: { approval: Approval; behind: number }): ReactNode {
  return (
    <ApprovalForm
      key={approval.id}
      approval={approval}
      behind={behind}
      send={(answer) => ask('approvals.answer', answer, 'your answer')}
      onTooLate={tell}
    />
  );
}

export function Approvals({ pane: { approvals } }: { pane: WatchedPane }): ReactNode {
  const [approval] = approvals;
  return approval && <PhoneApproval approval={approval} behind={approvals.length - 1} />;
}
