// A request for permission as an approval, and the person's verdict as one of the agent's options.
import type { Request, Verdict } from '../../../workspace/approvals/approvals';
import type { Card } from '../../cards/tandem-tools';
import { toolApproval } from '../../cards/wording';
import type { Dialect } from './dialect';
import type { Call, Option } from './protocol';

function summaryOf({ title, command, shared, diffs }: Card): string {
  if (command) return shared ? 'Run a command in the shared shell' : 'Run a command';
  const [first, ...others] = diffs ?? [];
  if (!first) return title;
  return others.length > 0 ? `Change ${others.length + 1} files` : `Change ${first.path}`;
}

export interface Offer {
  request: Request;
  /** With no option, the request is cancelled: a refusal is never turned into one that lasts. */
  choose(verdict: Verdict): Option | undefined;
}

export function offerOf(call: Call, card: Card, options: Option[], dialect: Dialect): Offer {
  const ofKind = (kind: string): Option[] => options.filter((option) => option.kind === kind);
  const once = ofKind('allow_once');
  const always = dialect.always(ofKind('allow_always'), call);
  const allow = once[0] ?? always;
  const detail = [
    card.command,
    ...(card.diffs ?? []).map(({ path, unified }, _, all) =>
      all.length > 1 || card.command ? `${path}\n${unified}` : unified,
    ),
    card.input,
    allow && once.length !== 1 && `To allow this is to choose “${allow.name}”.`,
  ];
  return {
    request: { ...toolApproval(summaryOf(card), detail), always: always?.name },
    choose: (verdict) => (verdict.allow ? (verdict.always ? always : allow) : ofKind('reject_once')[0]),
  };
}
