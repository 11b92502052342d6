// The parts of the Agent Client Protocol, version 1, that Tandem reads. Any program may be sending them, so they are
// checked; a part that is of a kind unknown here is passed over, as the protocol asks.
import { z } from 'zod';
import type { ToolCall } from '@shared/transcript';
import { listOf, maybe, Text } from '../lenient';

export const PROTOCOL_VERSION = 1;

export const Greeting = z.object({
  protocolVersion: z.number(),
  agentInfo: maybe(z.object({ name: z.string() })),
  authMethods: maybe(
    listOf(
      z.object({
        id: Text,
        name: z.string(),
        description: Text,
        type: Text,
        _meta: maybe(z.record(z.string(), z.unknown())),
      }),
    ),
  ),
  agentCapabilities: maybe(
    z.object({
      loadSession: maybe(z.boolean()),
      sessionCapabilities: maybe(z.object({ resume: maybe(z.object({})) })),
      promptCapabilities: maybe(z.object({ image: maybe(z.boolean()) })),
    }),
  ),
});
export type Greeting = z.infer<typeof Greeting>;

const Choice = z.object({ value: z.string(), name: z.string(), description: Text });
const Group = z.object({ options: listOf(Choice) }).transform(({ options }) => options);
const ConfigOptions = listOf(
  z.object({
    id: z.string(),
    category: Text,
    currentValue: z.string(),
    options: listOf(z.union([Choice, Group])).transform((options) => options.flat()),
  }),
);

export const Opened = z.object({
  modes: maybe(
    z.object({
      currentModeId: z.string(),
      availableModes: listOf(z.object({ id: z.string(), name: z.string(), description: Text })),
    }),
  ),
  models: maybe(
    z.object({
      currentModelId: z.string(),
      availableModels: maybe(listOf(z.object({ modelId: z.string(), name: z.string(), description: Text }))),
    }),
  ),
  configOptions: maybe(ConfigOptions),
});
export type Opened = z.infer<typeof Opened>;
export const Created = Opened.extend({ sessionId: z.string().min(1) });

export const Stopped = z.object({
  stopReason: z.string(),
  usage: maybe(z.object({ inputTokens: maybe(z.int()), outputTokens: maybe(z.int()) })),
});

/** Any block of content, as text. */
const Block = z
  .object({ type: z.string(), text: Text, uri: Text, resource: maybe(z.object({ text: Text, uri: Text })) })
  .transform(
    ({ type, text, uri, resource }) => text ?? resource?.text ?? resource?.uri ?? uri ?? `[${type}]`,
  );

export const CallUpdate = z.object({
  toolCallId: z.string(),
  title: Text,
  name: Text,
  kind: Text,
  status: Text,
  content: maybe(
    listOf(
      z.discriminatedUnion('type', [
        z.object({ type: z.literal('content'), content: Block }),
        z.object({ type: z.literal('diff'), path: z.string(), oldText: Text, newText: z.string() }),
      ]),
    ),
  ),
  rawInput: z.unknown().optional(),
  rawOutput: z.unknown().optional(),
  _meta: z.unknown().optional(),
});
export type CallUpdate = z.infer<typeof CallUpdate>;

/** A tool call, as gathered from all its updates. */
export interface Call extends Omit<CallUpdate, 'content'> {
  /** What the agent said of it before it ran. */
  note?: string;
  output?: string;
  diffs?: ToolCall['diffs'];
  /** It ended this way, whatever the agent goes on to call it. */
  stopped?: 'denied' | 'interrupted';
  /** The first title that it had, which for some agents is the tool's name. */
  firstTitle?: string | undefined;
}

export const Permission = z.object({
  toolCall: CallUpdate,
  options: z.array(z.object({ optionId: z.string(), name: z.string(), kind: z.string() })),
});
export type Option = z.infer<typeof Permission>['options'][number];

export const Notification = z.object({ update: z.looseObject({ sessionUpdate: z.string() }) });
export const Chunk = z.object({ content: Block, messageId: Text });
export const Plan = z.object({
  entries: listOf(
    z.object({
      content: z.string(),
      status: z.enum(['pending', 'in_progress', 'completed']).catch('pending'),
    }),
  ),
});
export const Commands = z.object({
  availableCommands: listOf(
    z.object({ name: z.string(), description: Text, input: maybe(z.object({ hint: Text })) }),
  ),
});
export const CurrentMode = z.object({ currentModeId: z.string() });
export const Spending = z.object({
  used: maybe(z.int()),
  size: maybe(z.int()),
  cost: maybe(z.object({ amount: z.number(), currency: z.string() })),
});
export const Notice = z.object({ title: z.string(), description: Text });
