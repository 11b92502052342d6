import type { terminalOperations } from '@shared/api/terminal';
import type { Context, Handlers } from './handler';

export function terminalHandlers(_context: Context): Handlers<keyof typeof terminalOperations> {
  return {};
}
