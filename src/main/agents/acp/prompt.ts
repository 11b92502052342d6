// A message as the blocks of a prompt.
import type { ContentBlock, PromptCapabilities } from '@agentclientprotocol/sdk';
import type { Message } from '@shared/transcript';

/** Every agent takes text. Any other kind of block may be sent only if `_accepts` names it. */
export function promptOf({ text }: Message, _accepts: PromptCapabilities): ContentBlock[] {
  return [{ type: 'text', text }];
}
