import type { Uses } from '../services';
import type { Handlers } from './handler';

export function approvalHandlers({
  access,
  approvals,
}: Uses<'access' | 'approvals'>): Handlers<'approvals.list' | 'approvals.answer'> {
  return {
    'approvals.list': (_input, { caller }) => ({
      approvals: approvals.list((pane) => access.sees(caller, pane)),
    }),
    'approvals.answer': (input, { caller }) => approvals.answer(input, (pane) => access.sees(caller, pane)),
  };
}
