// The parts of Claude Code's stream-json that Tandem reads. Fields and types that are not named here are ignored.
import { z } from 'zod';
import { maybe, Text } from '../lenient';

export const Fields = z.record(z.string(), z.unknown());
export type Fields = z.infer<typeof Fields>;

/** A tool's input is the model's own, so any field of it may be missing or of the wrong type. */
export const textIn = (value: unknown): string => (typeof value === 'string' ? value : '');

/** An MCP tool's name as `server: tool`. Any other name stays as it is. */
export const toolLabel = (name: string): string => name.replace(/^mcp__(.+?)__/, '$1: ');

const Block = z.looseObject({ type: z.string() });
const Content = z.union([z.string().transform((text) => [{ type: 'text', text }]), z.array(Block)]);
/** Set on what a subagent says and does. */
const parent_tool_use_id = z.string().nullish();
const agent_id = z.string().nullish();

export const ToolUse = z.object({ id: z.string(), name: z.string(), input: Fields.catch({}) });
export type ToolUse = z.infer<typeof ToolUse>;

export const ToolResult = z.object({
  tool_use_id: z.string(),
  content: Content.default([]),
  is_error: z.boolean().nullish(),
});
export type ToolResult = z.infer<typeof ToolResult>;

export const StreamEvent = z.object({
  parent_tool_use_id,
  event: z.object({ type: z.string(), index: z.int().optional(), delta: Fields.optional() }),
});
export type StreamEvent = z.infer<typeof StreamEvent>;

const Count = z.number().default(0);
const Tokens = z.object({
  input_tokens: Count,
  output_tokens: Count,
  cache_read_input_tokens: Count,
  cache_creation_input_tokens: Count,
});

export const Assistant = z.object({
  agent_id,
  parent_tool_use_id,
  message: z.object({ content: Content, model: Text, usage: maybe(Tokens) }),
  /** The message is the CLI's own report of a failed request. */
  error: z.string().nullish(),
  /** The message is what a slash command printed. */
  local_command_source: z.string().nullish(),
});
export type Assistant = z.infer<typeof Assistant>;

export const User = z.object({
  agent_id,
  parent_tool_use_id,
  message: z.object({ content: Content }),
  /** The tool's own account, in a shape for each tool. */
  tool_use_result: Fields.catch({}),
  tool_result_meta: z
    .array(z.object({ id: z.string(), permission_decision: z.object({ decision: z.string() }).optional() }))
    .catch([]),
});
export type User = z.infer<typeof User>;

export const Rewound = z.object({ rewound: z.literal(true) });
/** The CLI has the message, and keeps it. */
export const NotRewound = z.object({
  rewound: z.literal(false),
  reason: z.string().refine((reason) => reason !== 'target_not_found'),
});

export const Result = z.object({
  is_error: z.boolean(),
  result: z.string().nullish(),
  errors: z.array(z.string()).default([]),
  terminal_reason: z.string().nullish(),
  api_error_status: z.number().nullish(),
  startup_failure_reason: z.string().nullish(),
  local_command: z.string().nullish(),
  total_cost_usd: Count,
  usage: Tokens.optional(),
  modelUsage: maybe(z.record(z.string(), z.object({ contextWindow: maybe(z.int()) }))),
  model_usage_since_last_result: z
    .record(
      z.string(),
      z.object({
        inputTokens: Count,
        outputTokens: Count,
        cacheReadInputTokens: Count,
        cacheCreationInputTokens: Count,
        costUSD: Count,
      }),
    )
    .optional(),
});
export type Result = z.infer<typeof Result>;

/** How far a message has got, by the id that it was sent with. */
export const Lifecycle = z.object({ command_uuid: z.string(), state: z.string() });

export const Init = z.object({
  session_id: z.string(),
  model: z.string(),
  permissionMode: z.string(),
  mcp_servers: z.array(z.object({ name: z.string(), status: z.string() })).default([]),
  terminal_slash_commands: z.array(z.string()).default([]),
});
export type Init = z.infer<typeof Init>;

export const Status = z.object({ status: z.string().nullish(), permissionMode: z.string().optional() });

export const Retry = z.object({
  attempt: z.int(),
  max_retries: z.int(),
  retry_delay_ms: z.number(),
  error_status: z.int().nullish(),
  error: z.string().catch('unknown'),
});
export type Retry = z.infer<typeof Retry>;

export const Task = z.object({
  task_id: z.string(),
  tool_use_id: z.string().nullish(),
  task_type: z.string().nullish(),
  description: z.unknown().optional(),
  prompt: z.unknown().optional(),
  status: z.string().nullish(),
  summary: z.string().nullish(),
});
export type Task = z.infer<typeof Task>;

export const Commands = z.object({
  commands: z.array(
    z.object({ name: z.string(), description: z.string().optional(), argumentHint: z.string().nullish() }),
  ),
});

export const Initialized = Commands.extend({
  models: z
    .array(
      z.object({
        value: Text,
        displayName: Text,
        description: Text,
        resolvedModel: Text,
        supportsAutoMode: z.boolean().optional(),
      }),
    )
    .default([]),
  current_permission_mode: z.string().optional(),
});
export type Initialized = z.infer<typeof Initialized>;

export const AppliedSettings = z.object({ applied: z.object({ model: z.string() }) });

export const ControlResponse = z.object({
  response: z.object({
    request_id: z.string(),
    error: z.string().optional(),
    response: z.unknown().optional(),
  }),
});

export const ControlRequest = z.object({
  request_id: z.string(),
  request: z.looseObject({ subtype: z.string() }),
});

export const ControlCancel = z.object({ request_id: z.string() });

/** Loose, because one that the person accepts goes back as it came. */
const Suggestion = z.looseObject({
  type: z.string(),
  destination: z.string().optional(),
  behavior: z.string().optional(),
  rules: z.array(z.looseObject({ toolName: z.string(), ruleContent: z.string().nullish() })).optional(),
  directories: z.array(z.string()).optional(),
  mode: z.string().optional(),
});
export type Suggestion = z.infer<typeof Suggestion>;

export const Permission = z.object({
  tool_name: z.string(),
  tool_use_id: z.string(),
  input: Fields,
  agent_id,
  decision_reason: z.string().catch(''),
  permission_suggestions: z.array(Suggestion).catch([]),
  suppress_always_allow_rule: z.boolean().catch(false),
});
export type Permission = z.infer<typeof Permission>;

export const Questions = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      multiSelect: z.boolean().default(false),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
    }),
  ),
});

const Allowance = z.object({ utilization: maybe(z.number()), resetsAt: maybe(z.int()) });
export const RateLimits = z.object({
  rate_limit_info: Allowance.extend({
    status: Text,
    rateLimitType: Text,
    unifiedWindows: maybe(z.record(z.string(), Allowance)),
  }),
});
