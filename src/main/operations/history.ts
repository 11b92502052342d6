import type { historyOperations } from '@shared/api/history';
import type { Context, Handlers } from './handler';

export function historyHandlers(_context: Context): Handlers<keyof typeof historyOperations> {
  return {};
}
