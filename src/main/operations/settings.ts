import type { settingsOperations } from '@shared/api/settings';
import type { Context, Handlers } from './handler';

export function settingsHandlers(_context: Context): Handlers<keyof typeof settingsOperations> {
  return {};
}
