import type { jobOperations } from '@shared/api/jobs';
import type { Context, Handlers } from './handler';

export function jobHandlers(_context: Context): Handlers<keyof typeof jobOperations> {
  return {};
}
