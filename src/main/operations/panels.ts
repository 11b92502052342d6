import type { panelOperations } from '@shared/api/panels';
import type { Context, Handlers } from './handler';

export function panelHandlers(_context: Context): Handlers<keyof typeof panelOperations> {
  return {};
}
