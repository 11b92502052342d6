// The viewer routes, as the phone calls them. Its token stays in this origin's storage.
import type { Output } from '@shared/api';
import { type ErrorStatus, RequestError } from '@shared/errors';

const TOKEN_KEY = 'tandem.token';

export const hasToken = (): boolean => localStorage.getItem(TOKEN_KEY) !== null;
export const forgetToken = (): void => localStorage.removeItem(TOKEN_KEY);

/** Rejects with a `RequestError` when Tandem refuses, and with another error when it cannot be reached. */
export async function request(
  path: string,
  init: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const headers = { ...init.headers, 'X-AuthKey': localStorage.getItem(TOKEN_KEY) ?? '' };
  const response = await fetch(`/agentmux/viewer/${path}`, { ...init, headers });
  if (response.ok) return response;
  const { error } = (await response.json()) as { error: string };
  throw new RequestError(response.status as ErrorStatus, error);
}

export function isRefusal(error: unknown, status: ErrorStatus): boolean {
  return error instanceof RequestError && error.status === status;
}

function deviceName(): string {
  const agent = navigator.userAgent;
  if (/Android/.test(agent)) return /Mobile/.test(agent) ? 'Android phone' : 'Android tablet';
  return /iPhone|iPad/.exec(agent)?.[0] ?? 'Browser';
}

export async function pair(code: string): Promise<void> {
  const response = await request('pair', {
    method: 'POST',
    body: JSON.stringify({ code, device_name: deviceName() }),
  });
  localStorage.setItem(TOKEN_KEY, ((await response.json()) as Output<'viewer.pair'>).token);
}

export async function listPanes(signal: AbortSignal): Promise<Output<'viewer.panes'>> {
  return (await request('panes', { signal })).json();
}
