import type { connectOperations } from '@shared/api/connect';
import type { Context, Handlers } from './handler';

export function connectHandlers(_context: Context): Handlers<keyof typeof connectOperations> {
  return {};
}
