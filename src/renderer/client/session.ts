// How a page in a browser calls Tandem. Its device's token stays in this origin's storage.
import type { Output } from '@shared/api';
import { type ErrorStatus, RequestError } from '@shared/errors';
import { TOKEN_KEY } from '@shared/viewer';

export const token = (): string | null => localStorage.getItem(TOKEN_KEY);
export const forgetToken = (): void => localStorage.removeItem(TOKEN_KEY);

export type RequestOptions = Omit<RequestInit, 'headers'> & { headers?: Record<string, string> };

/** Rejects with a `RequestError` when Tandem refuses, and with another error when it cannot be reached. */
export async function request(path: string, options: RequestOptions = {}): Promise<Response> {
  const headers = { ...options.headers, 'X-AuthKey': token() ?? '' };
  const response = await fetch(path, { ...options, headers });
  if (response.ok) return response;
  // Anything but JSON is a proxy's own answer.
  if (!response.headers.get('Content-Type')?.startsWith('application/json'))
    throw new Error(`Tandem cannot be reached: the proxy before it answered ${response.status}.`);
  const { error } = (await response.json()) as { error: string };
  throw new RequestError(response.status as ErrorStatus, error);
}

const SYSTEMS: [RegExp, string][] = [
  [/Android.*Mobile/, 'Android phone'],
  [/Android/, 'Android tablet'],
  [/iPhone/, 'iPhone'],
  [/iPad/, 'iPad'],
];

export const suggestedName = (): string =>
  SYSTEMS.find(([sign]) => sign.test(navigator.userAgent))?.[1] ?? 'Browser';

/** `typed` is a code, with or without its hyphen, or a whole pairing link. Any earlier pairing here is revoked. */
export async function pairAs(name: string, typed: string): Promise<void> {
  const code = (/code=(\w+)/.exec(typed)?.[1] ?? typed).replaceAll(/[\s-]/g, '');
  const response = await request('/agentmux/viewer/pair', {
    method: 'POST',
    body: JSON.stringify({ code, device_name: name.trim() || suggestedName(), replace: true }),
  });
  localStorage.setItem(TOKEN_KEY, ((await response.json()) as Output<'viewer.pair'>).token);
}
