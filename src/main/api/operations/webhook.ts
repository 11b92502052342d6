import type { webhookOperations } from '@shared/api/webhook';
import type { Context, Handlers } from './handler';

export function webhookHandlers({ webhook }: Context): Handlers<keyof typeof webhookOperations> {
  return { 'webhook.test': () => webhook.test() };
}
