// A request for permission, or a question, as an approval; and the person's verdict as Claude Code's answer.
import { subagentName } from '@shared/wording';
import type { Request } from '../../../workspace/approvals/approvals';
import type { Card } from '../../cards/tandem-tools';
import { asJson, toolApproval } from '../../cards/wording';
import type { ProviderEvents, ProviderSetup } from '../adapter';
import { declined } from '../failures';
import { alwaysOf } from './always';
import type { Calls } from './calls';
import { cardOf, knownCard } from './cards';
import { previewDiff } from './edits';
import { type Permission, Questions, textIn, type ToolUse } from './protocol';

interface Asking {
  setup: ProviderSetup;
  events: ProviderEvents;
  calls: Calls;
  /** The label of the subagent that asks, if one does. */
  subagent?: string;
}

const lowered = (title: string): string => title.charAt(0).toLowerCase() + title.slice(1);

/** `wish` follows "wants to". */
function describe(call: ToolUse, card: Card, compared: boolean): { wish: string; detail?: string } {
  const { name, input } = call;
  if (name === 'ExitPlanMode') return { wish: 'start on its plan', detail: textIn(input.plan) };
  if (card.kind === 'command') {
    const manner = [
      card.shared && 'in the shared shell',
      textIn(input.pane) && `in pane ${textIn(input.pane)}`,
      input.run_in_background && 'in the background',
      input.dangerouslyDisableSandbox && 'outside its sandbox',
    ];
    return { wish: ['run a command', ...manner.filter(Boolean)].join(' '), detail: card.command };
  }
  if (card.kind === 'edit') {
    const warning = compared
      ? undefined
      : name === 'Write'
        ? 'This replaces the whole file, whose present text cannot be shown.'
        : input.replace_all && 'This is applied wherever it matches.';
    const parts = [warning, card.input, card.diffs?.[0]?.unified];
    return { wish: lowered(card.title), detail: parts.filter(Boolean).join('\n') };
  }
  const unknown = !knownCard(call, '');
  return { wish: unknown ? `use ${card.title}` : lowered(card.title), detail: asJson(input) };
}

function toolRequest(call: ToolUse, who: string, reason: string, { setup, calls }: Asking): Request {
  const card = cardOf(call, setup.cwd);
  const unified = card.kind === 'edit' ? previewDiff(call, setup.cwd) : undefined;
  if (unified !== undefined) card.diffs = card.diffs?.map(({ path }) => ({ path, unified }));
  calls.change(call.id, card);
  const { wish, detail } = describe(call, card, unified !== undefined);
  const summary = `${who} wants to ${wish}${reason && ` (${lowered(reason)})`}`.replaceAll(/\s+/g, ' ');
  return toolApproval(summary, [detail]);
}

export async function decide(
  permission: Permission,
  withdrawn: AbortSignal,
  asking: Asking,
): Promise<object> {
  const { setup, events, calls } = asking;
  const { tool_use_id: id, tool_name: name, input, agent_id, decision_reason } = permission;
  const subagent = agent_id ? asking.subagent : setup.subagent;
  const who = subagent ? subagentName(subagent) : agent_id ? `A subagent of ${setup.name}` : setup.name;
  const questions =
    name === 'AskUserQuestion'
      ? Questions.parse(input).questions.map(({ question, options, multiSelect }) => ({
          text: question,
          options,
          multiple: multiSelect,
        }))
      : undefined;
  const always = permission.suppress_always_allow_rule
    ? undefined
    : alwaysOf(permission.permission_suggestions, setup.cwd);
  if (questions) calls.change(id, { title: questions.map(({ text }) => text).join(' ') });
  const request: Request = questions
    ? { kind: 'question', summary: `${who} has a question`, questions }
    : { ...toolRequest({ id, name, input }, who, decision_reason, asking), always: always?.label };

  const verdict = await events.ask({ ...request, ...(subagent && { subagent }) }, withdrawn);
  if (!verdict) return { behavior: 'deny', message: 'The person interrupted before answering.' };
  if (!verdict.allow) {
    const reason = verdict.answers.join('\n');
    calls.change(id, { status: 'denied', output: reason || undefined });
    return { behavior: 'deny', message: reason ? declined('this', reason) : 'The person declined this.' };
  }
  if (!questions)
    return {
      behavior: 'allow',
      updatedInput: input,
      ...(verdict.always && { updatedPermissions: always?.updates }),
    };
  const answers = questions.map(({ text }, index) => [text, verdict.answers[index]]);
  calls.change(id, { output: answers.map((pair) => pair.join('\n')).join('\n\n') });
  return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(answers) } };
}
