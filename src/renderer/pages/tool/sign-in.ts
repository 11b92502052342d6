import { isRefusal } from '@shared/errors';
import { COOKIE_PATH } from '@shared/tool-terminal';
import { request, token } from '../../client/session';

/** Gets the cookie, for a link's ticket or this browser's token. It fails if there is neither, or no answer. */
export async function signIn(ticket?: string): Promise<'signed_in' | 'refused' | 'failed'> {
  if (!ticket && !token()) return 'failed';
  const answer = request(COOKIE_PATH, { method: 'POST', body: JSON.stringify({ ticket }) });
  return answer.then(
    () => 'signed_in',
    (error: unknown) => (isRefusal(error, 401) ? 'refused' : 'failed'),
  );
}
