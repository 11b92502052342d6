// Each of Codex's requests as an approval, and the person's verdict as its answer.
import type { Request, Verdict } from '../../../workspace/approvals/approvals';
import { asJson, shortPath, toolApproval } from '../../cards/wording';
import { realFolder } from '../../projects';
import { METHOD_NOT_FOUND, read, RpcError } from '../rpc';
import { scriptIn, toolCard } from './cards';
import {
  ChangeApproval,
  CommandApproval,
  Elicitation,
  LastingRule,
  PermissionsApproval,
  Questions,
} from './protocol';
import type { Steps } from './steps';

export interface Offer {
  /** A sentence instead says why the person is not asked, and the answer is then a refusal. */
  request: Request | string;
  /** The item that it is about. */
  call?: string | undefined;
  /** There is no verdict if the question was withdrawn. */
  answer(verdict: Verdict | undefined): object;
}

export interface Asking {
  /** What the summary calls the agent. */
  who: string;
  cwd: string;
  steps: Steps;
}

const UNTIL_RESTART = 'until Codex restarts';

function decide(verdict: Verdict | undefined, lasting: unknown): object {
  if (!verdict) return { decision: 'cancel' };
  return { decision: verdict.allow ? (verdict.always ? lasting : 'accept') : 'decline' };
}

function command(params: unknown, { who, cwd }: Asking): Offer {
  const asked = read(CommandApproval, params);
  const host = asked.networkApprovalContext?.host;
  const decisions = asked.availableDecisions ?? ['acceptForSession'];
  const rule = decisions.map((each) => LastingRule.safeParse(each).data).find(Boolean);
  const forRun = decisions.includes('acceptForSession');
  const start = rule?.acceptWithExecpolicyAmendment.execpolicy_amendment.join(' ');
  const always = forRun
    ? `allow this ${host ? 'host' : 'command'} ${UNTIL_RESTART}`
    : start && `allow commands that start with “${start}” in all your projects from now on`;
  const place = asked.cwd && realFolder(asked.cwd) !== realFolder(cwd) && `In ${shortPath(asked.cwd, cwd)}`;
  const detail = [asked.command && scriptIn(asked.command), place, asked.reason];
  return {
    request: {
      ...toolApproval(`${who} wants to ${host ? `reach ${host}` : 'run a command'}`, detail),
      always,
    },
    call: asked.itemId,
    answer: (verdict) => decide(verdict, forRun ? 'acceptForSession' : rule),
  };
}

function change(params: unknown, { who, steps }: Asking): Offer {
  const { itemId, reason, grantRoot } = read(ChangeApproval, params);
  const { title = 'Change files', diffs = [] } = steps.card(itemId) ?? {};
  const detail = diffs.map(({ path, unified }) => (diffs.length > 1 ? `${path}\n${unified}` : unified));
  const wish = title.charAt(0).toLowerCase() + title.slice(1);
  return {
    request: {
      ...toolApproval(`${who} wants to ${wish}`, [...detail, reason]),
      always: `allow changes ${grantRoot ? `under ${grantRoot}` : 'to these files'} ${UNTIL_RESTART}`,
    },
    call: itemId,
    answer: (verdict) => decide(verdict, 'acceptForSession'),
  };
}

function permissions(params: unknown, { who }: Asking): Offer {
  const asked = read(PermissionsApproval, params);
  const wanted = Object.fromEntries(Object.entries(asked.permissions).filter(([, value]) => value !== null));
  return {
    request: {
      ...toolApproval(`${who} wants more room in its sandbox for this turn`, [asJson(wanted), asked.reason]),
      always: `allow that ${UNTIL_RESTART}`,
    },
    answer: (verdict) => ({
      permissions: verdict?.allow ? wanted : {},
      scope: verdict?.always ? 'session' : 'turn',
    }),
  };
}

function question(params: unknown, { who }: Asking): Offer {
  const { questions } = read(Questions, params);
  return {
    request: questions.some(({ isSecret }) => isSecret)
      ? `${who} asked for a secret, which the model would be sent, so it was refused.`
      : {
          kind: 'question',
          summary: `${who} has a question`,
          questions: questions.map(({ question: text, options = [] }) => ({
            text,
            options,
            multiple: false,
          })),
        },
    answer: (verdict) => ({
      answers: Object.fromEntries(
        verdict?.allow ? questions.map(({ id }, index) => [id, { answers: [verdict.answers[index]] }]) : [],
      ),
    }),
  };
}

/** Codex asks before an MCP tool's call in the same way as it passes on a server's own question. */
function elicitation(params: unknown, { who, steps }: Asking): Offer {
  const { serverName: server, message, url, requestedSchema, _meta: meta } = read(Elicitation, params);
  const answer: Offer['answer'] = (verdict) => ({
    action: verdict ? (verdict.allow ? 'accept' : 'decline') : 'cancel',
    content: verdict?.allow && !url ? {} : null,
    _meta: verdict?.always ? { persist: 'session' } : null,
  });
  if (Object.keys(requestedSchema?.properties ?? {}).length > 0)
    return { request: `The server ${server} asked for a form that Tandem cannot show: ${message}`, answer };
  if (meta?.codex_approval_kind !== 'mcp_tool_call')
    return { request: toolApproval(`The server ${server} asks: ${message}`, [url]), answer };
  const call = steps.callOf(server, meta.tool_name, meta.tool_params);
  const card =
    (call && steps.card(call)) || toolCard({ server, tool: meta.tool_name, arguments: meta.tool_params });
  const wish = card.command
    ? `run a command${card.shared ? ' in the shared shell' : ''}`
    : `use ${card.title}`;
  const always = [meta.persist].flat().includes('session')
    ? `allow every use of this tool ${UNTIL_RESTART}`
    : undefined;
  return {
    request: { ...toolApproval(`${who} wants to ${wish}`, [card.command, card.input]), always },
    call,
    answer,
  };
}

const OFFERS = new Map([
  ['item/commandExecution/requestApproval', command],
  ['item/fileChange/requestApproval', change],
  ['item/permissions/requestApproval', permissions],
  ['item/tool/requestUserInput', question],
  ['mcpServer/elicitation/request', elicitation],
]);

export function offerOf(method: string, params: unknown, asking: Asking): Offer {
  const offer = OFFERS.get(method);
  if (!offer) throw new RpcError(METHOD_NOT_FOUND, `Tandem does not offer ${method}.`);
  return offer(params, asking);
}
