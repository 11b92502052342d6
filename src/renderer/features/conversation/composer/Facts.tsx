// The model, cost and tokens, as far as the provider reports them. One that does not fit is left out whole.
import type { ReactNode } from 'react';
import type { ConversationState } from '@shared/transcript';
import { costLabel, tokensLabel } from './spending';

export function Facts({ conversation: { model, usage } }: { conversation: ConversationState }): ReactNode {
  const cost = costLabel(usage);
  const tokens = tokensLabel(usage);
  const all = [model && `Model: ${model}`, cost && `Cost so far: ${cost}`, tokens && `Tokens: ${tokens}`];
  return (
    <div className="composer-facts" title={all.filter(Boolean).join('\n')}>
      {model && <span className="clip">{model}</span>}
      {cost && <span>{cost}</span>}
      {tokens && <span>{tokens}</span>}
    </div>
  );
}
