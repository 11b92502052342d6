// What passes between a tool instance's pages and Tandem.
import type { Refusal } from './api/shells';
import type { ToolInstance } from './api/tool-instances';

export const TOOLS_PATH = '/tool-instances';
/** Trades a credential, or a link's ticket, for the cookie that these pages and sockets need. */
export const COOKIE_PATH = `${TOOLS_PATH}/cookie`;
export const terminalPath = (id: string): string => `${TOOLS_PATH}/${encodeURIComponent(id)}/terminal`;

export const REVOKED = 'This device’s access was revoked, and its shell has ended.';

export type ShownInstance = Omit<ToolInstance, 'device_id'>;

/** It is in the page's `#data` element, as JSON. */
export type ToolPage =
  | { instances: ShownInstance[] }
  | { instance: ShownInstance }
  | { status: number; error: string };

/** The text frames that Tandem sends. */
export type ToolMessage =
  | {
      type: 'status';
      status: 'connected' | 'exited' | 'error';
      message?: string;
      exit_code?: number;
      revoked?: true;
    }
  | { type: 'refused'; reason: Refusal }
  | { type: 'invalid'; message: string };
