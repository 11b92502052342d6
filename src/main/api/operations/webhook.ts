import type { webhookOperations } from '@shared/api/webhook';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function webhookHandlers({ webhook }: Uses<'webhook'>): Handlers<keyof typeof webhookOperations> {
  return { 'webhook.test': () => webhook.test() };
}
