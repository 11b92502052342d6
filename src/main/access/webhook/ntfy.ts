// Publishes one notification as ntfy takes it (https://docs.ntfy.sh/publish/): a POST to the topic's URL, with the
// message as its body and the rest in headers.
import { messageOf } from '@shared/errors';

export interface Push {
  title: string;
  message: string;
  priority: 'default' | 'high';
  /** An emoji's short code, which ntfy shows before the title. */
  tag: string;
  click: string | undefined;
}

export interface Failure {
  text: string;
  /** Trying again may work. */
  passing: boolean;
}

/** A server that takes longer than this is not going to answer. */
const TIMEOUT_MS = 10_000;

/** `fetch` refuses most of Unicode in a header, and ntfy decodes RFC 2047 in any. */
function headerText(text: string): string {
  const plain = /^[ -~]*$/.test(text) && !text.includes('=?');
  return plain ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}

function authorization({ username, password }: URL, token: string): string | undefined {
  if (token) return `Bearer ${token}`;
  if (!username && !password) return undefined;
  const bytes = `${username}:${password}`.replaceAll(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  return `Basic ${btoa(bytes)}`;
}

function adviceOn(status: number): string {
  if (status < 400) return 'Redirects are not followed, so set the URL that it redirects to.';
  if (status === 401 || status === 403) return 'Check that the token may publish to this topic.';
  if (status === 429) return 'It is limiting how much may be sent, so try again later.';
  return status < 500 ? 'Check that the URL ends with the name of a topic.' : 'Try again later.';
}

function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return messageOf(error);
  if (error.name === 'TimeoutError') return `no answer in ${TIMEOUT_MS / 1000} s`;
  // `fetch` says only that it failed, and has tried each of the host's addresses.
  const inner: unknown = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner ? causeOf(inner) : error.message.trim();
}

/** A failure names the host alone, because a topic's name is as good as a password. */
export async function publish(address: string, token: string, push: Push): Promise<Failure | undefined> {
  const url = URL.parse(address);
  if (url?.protocol !== 'https:' && url?.protocol !== 'http:')
    return { text: 'The URL must start with https:// or http:// and end with a topic.', passing: false };
  if (!/^[!-~]*$/.test(token))
    return { text: 'The token has a space or a non-ASCII character. Paste it again.', passing: false };
  const credential = authorization(url, token);
  url.username = url.password = '';
  try {
    const { ok, status, body } = await fetch(url, {
      method: 'POST',
      headers: {
        Title: headerText(push.title),
        Priority: push.priority,
        Tags: push.tag,
        ...(push.click && { Click: headerText(push.click) }),
        ...(credential && { Authorization: credential }),
      },
      body: push.message,
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    await body?.cancel();
    if (ok) return undefined;
    return {
      text: `${url.host} answered ${status}. ${adviceOn(status)}`,
      passing: status === 429 || status >= 500,
    };
  } catch (error) {
    return {
      text: `${url.host} could not be reached (${causeOf(error)}). Check the URL and the network.`,
      passing: true,
    };
  }
}
