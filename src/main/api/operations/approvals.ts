import type { Caller } from '../../access/credentials';
import type { Place } from '../../workspace/approvals/approvals';
import { Pane } from '../../workspace/panes/pane';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function approvalHandlers({
  access,
  approvals,
}: Uses<'access' | 'approvals'>): Handlers<'approvals.list' | 'approvals.answer'> {
  const visibleTo = (caller: Caller) => (place: Place) =>
    place instanceof Pane ? access.sees(caller, place) : access.grantOf(caller) === 'owner';
  return {
    'approvals.list': (_input, { caller }) => ({ approvals: approvals.list(visibleTo(caller)) }),
    'approvals.answer': (input, { caller }) => approvals.answer(input, visibleTo(caller)),
  };
}
