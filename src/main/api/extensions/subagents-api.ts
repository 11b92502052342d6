// The part of a server half's API that announces subagents and starts child conversations.
import type { SubagentsApi } from 'tandem-extension';
import { z } from 'zod';
import { RequestError } from '@shared/errors';
import { PaneId } from '@shared/ids';
import { ToolCall } from '@shared/transcript';
import { clip } from '../../agents/cards/entry';
import type { Children } from '../../agents/children/children';
import type { Subagent } from '../../agents/subagents/subagent';
import type { Subagents } from '../../agents/subagents/subagents';
import type { Pane } from '../../workspace/panes/pane';
import type { Panes } from '../../workspace/panes/panes';
import { checked } from './checked';
import type { Scope } from './scope';

export interface SubagentsApiServices {
  children: Children;
  panes: Panes;
  subagents: Subagents;
}

const Text = z.string().transform((text) => text.toWellFormed());
const Source = z.object({
  label: Text,
  prompt: Text.optional(),
  messages: z.union([Text, z.function()]),
  stop: z.function().optional(),
});
const Step = ToolCall.pick({ command: true, input: true, output: true, exit_code: true })
  .extend({
    title: Text,
    kind: ToolCall.shape.kind.exclude(['delegate', 'plan']),
    status: ToolCall.shape.status.extract(['running', 'done', 'failed']),
  })
  .partial();
const End = z.object({ state: z.enum(['finished', 'stopped', 'failed']), text: Text.optional() });
const Request = z.object({ label: Text, prompt: Text, provider: Text.optional(), tool: Text.optional() });

export function subagentsApi(
  scope: Scope,
  { children, panes, subagents }: SubagentsApiServices,
): SubagentsApi {
  const paneOf = (text: string): Pane => {
    scope.requireOn();
    const { data: id } = PaneId.safeParse(text);
    if (!id) throw new RequestError(404, `There is no pane ${JSON.stringify(text)}.`);
    return panes.get(id);
  };
  const own = (subagent: Subagent): void => {
    const release = scope.own(() => {
      subagent.notice(`The extension "${scope.name}" was turned off.`);
      subagent.end({ state: 'stopped' });
    });
    if (subagent.working) subagent.ended.on(release);
    else release();
  };
  return {
    announceSubagent(pane, source) {
      const { label, prompt } = checked('announceSubagent', Source, source);
      const { messages } = source;
      const subagent = subagents.announce(paneOf(pane), {
        label,
        prompt,
        messages: typeof messages === 'string' ? messages : messages.bind(source),
        stop: source.stop?.bind(source),
      });
      own(subagent);
      let said = 0;
      const say = (text: string): void => subagent.text(String(++said), 'assistant', clip(text));
      return {
        id: subagent.id,
        say: (text) => say(checked('say', Text, text)),
        tool: (key, step) => subagent.tool(checked('tool', Text, key), checked('tool', Step, step)),
        end(state, text) {
          const how = checked('end', End, { state, text });
          if (state === 'finished' && how.text && how.text !== subagent.steps.last()?.text) say(how.text);
          subagent.end(how);
        },
      };
    },
    async startConversation(pane, request) {
      const child = await children.start(paneOf(pane), checked('startConversation', Request, request));
      own(child.subagent);
      return { id: child.subagent.id, ended: child.ended, stop: () => child.stop() };
    },
  };
}
