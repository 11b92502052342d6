// The parts of Codex's app-server protocol that Tandem reads. `codex app-server generate-json-schema` gives all of it.
import { z } from 'zod';
import { Arguments, listOf, maybe, Text } from '../lenient';

const Strings = maybe(listOf(z.string()));

const Change = z.object({
  path: z.string(),
  kind: z.object({ type: z.string(), move_path: Text }),
  /** A new or deleted file's text, or else hunks. */
  diff: z.string(),
});
export type Change = z.infer<typeof Change>;

/** One step of a turn. Each type of item has only some of these fields. */
export const Item = z.object({
  type: z.string(),
  id: z.string(),
  status: Text,
  text: Text,
  clientId: Text,
  summary: Strings,
  command: Text,
  aggregatedOutput: Text,
  exitCode: maybe(z.int()),
  changes: maybe(listOf(Change)),
  server: Text,
  tool: Text,
  arguments: Arguments,
  result: maybe(z.object({ content: listOf(z.object({ type: z.string(), text: Text })) })),
  error: maybe(z.object({ message: z.string() })),
  query: Text,
  path: Text,
  prompt: Text,
  agentPath: Text,
});
export type Item = z.infer<typeof Item>;

export const InThread = z.object({ threadId: Text }).catch({});
export const OfItem = z.object({ item: Item });
export const Delta = z.object({ itemId: z.string(), delta: z.string().default('') });

export const TurnError = z.object({
  message: z.string(),
  codexErrorInfo: z.unknown().optional(),
  additionalDetails: Text,
});
export type TurnError = z.infer<typeof TurnError>;
export const Trouble = z.object({ error: TurnError, willRetry: z.boolean() });

const Turn = z.object({
  id: z.string(),
  status: z.string(),
  error: maybe(TurnError),
  items: maybe(listOf(Item)),
});
export type Turn = z.infer<typeof Turn>;
export const OfTurn = z.object({ turn: Turn });
export const Turns = z.object({ data: z.array(Turn) });

export const Plan = z.object({
  turnId: z.string(),
  plan: listOf(z.object({ step: z.string(), status: z.string() })),
});

export const Thread = z.object({
  thread: z.object({ id: z.string() }),
  model: z.string(),
  approvalPolicy: z.unknown(),
  approvalsReviewer: Text,
  sandbox: z.object({ type: z.string() }),
});
export type Thread = z.infer<typeof Thread>;

export const Account = z.object({ account: z.unknown().optional(), requiresOpenaiAuth: z.boolean() });

export const Config = z.object({
  config: z.object({
    sandbox_workspace_write: maybe(
      z.object({
        writable_roots: Strings,
        network_access: maybe(z.boolean()),
        exclude_tmpdir_env_var: maybe(z.boolean()),
        exclude_slash_tmp: maybe(z.boolean()),
      }),
    ),
  }),
});
export type Config = z.infer<typeof Config>['config'];

export const Models = z.object({
  data: listOf(z.object({ model: z.string(), displayName: z.string(), description: Text })),
});

const Tokens = z.object({ totalTokens: z.int(), inputTokens: z.int(), outputTokens: z.int() });
export const TokenUsage = z.object({
  tokenUsage: z.object({ total: Tokens, last: Tokens, modelContextWindow: maybe(z.int()) }),
});

const Window = z.object({
  usedPercent: z.number(),
  windowDurationMins: maybe(z.int()),
  resetsAt: maybe(z.int()),
});
export const RateLimits = z.object({
  rateLimits: z.object({ limitName: Text, primary: maybe(Window), secondary: maybe(Window) }),
});

export const Warning = z.object({ message: Text, summary: Text });
export const ServerStatus = z.object({ name: z.string(), status: z.string(), error: Text });

export const CommandApproval = z.object({
  itemId: z.string(),
  command: Text,
  cwd: Text,
  reason: Text,
  networkApprovalContext: maybe(z.object({ host: z.string() })),
  availableDecisions: maybe(z.array(z.unknown())),
});
export const LastingRule = z.object({
  acceptWithExecpolicyAmendment: z.object({ execpolicy_amendment: z.array(z.string()) }),
});
export const ChangeApproval = z.object({ itemId: z.string(), reason: Text, grantRoot: Text });
export const PermissionsApproval = z.object({ reason: Text, permissions: Arguments });
export const Questions = z.object({
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      isSecret: maybe(z.boolean()),
      options: maybe(listOf(z.object({ label: z.string(), description: Text }))),
    }),
  ),
});
export const Elicitation = z.object({
  serverName: z.string(),
  message: z.string(),
  url: Text,
  requestedSchema: maybe(z.object({ properties: Arguments })),
  _meta: maybe(
    z.object({
      codex_approval_kind: Text,
      persist: z.unknown().optional(),
      tool_name: Text,
      tool_params: Arguments,
    }),
  ),
});
