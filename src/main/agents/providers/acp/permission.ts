// A request for permission as an approval, and the person's verdict as one of the agent's options.
import type { Request, Verdict } from '../../../workspace/approvals/approvals';
import type { Card } from '../../cards/tandem-tools';
import { detailOf } from '../../cards/wording';
import type { Call } from './cards';
import type { Dialect } from './dialect';
import type { Option } from './protocol';

/** A title can be a whole script, and a summary goes into notifications. The detail has all of it. */
const SUMMARY_CHARS = 200;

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
  const summary = summaryOf(card);
  const short = summary.replaceAll(/\s+/g, ' ').slice(0, SUMMARY_CHARS).toWellFormed();
  const detail = [
    short !== summary && summary,
    card.command,
    ...(card.diffs ?? []).map(({ path, unified }, _, all) =>
      all.length > 1 || card.command ? `${path}\n${unified}` : unified,
    ),
    card.input,
    allow && once.length !== 1 && `To allow this is to choose “${allow.name}”.`,
  ];
  return {
    request: {
      kind: 'tool',
      summary: short,
      detail: detailOf(detail),
      always: always?.name,
    },
    choose: (verdict) => (verdict.allow ? (verdict.always ? always : allow) : ofKind('reject_once')[0]),
  };
}
