// Trades a code for this device's token. The code comes from the link, or is typed: iOS gives a page on the home screen
// storage of its own, and opens scanned links in Safari instead.
import { type ReactNode, useState } from 'react';
import { RequestError } from '@shared/errors';
import { pairAs, suggestedName } from '../../client/session';
import { Alert, useAttempt } from '../../ui/Alert';
import { submitTo } from '../../ui/submit';

interface Props {
  title: string;
  /** From the link. */
  code: string | null;
  onPaired: () => void;
  children?: ReactNode;
}

export function Pairing({ title, code: linked, onPaired, children }: Props): ReactNode {
  const [name, setName] = useState(suggestedName);
  const [code, setCode] = useState(linked ?? '');
  const [asksForCode, setAsksForCode] = useState(!linked);
  const [failure, attempt, busy] = useAttempt((error) => {
    if (!(error instanceof RequestError))
      return 'Tandem cannot be reached. Check the network, then try again.';
    setAsksForCode(true);
    return error.message;
  });

  return (
    <main className="phone-pairing">
      <form onSubmit={submitTo(() => busy || attempt(pairAs(name, code).then(onPaired)))}>
        <img src="/icon-192.png" alt="" width={56} height={56} />
        <h1>{title}</h1>
        <p className="muted">
          {asksForCode
            ? 'On your computer, choose “Pair a phone” in Tandem or run tandem pair. Then scan the QR code, or type the code here.'
            : 'The desktop shows this name beside what you watch and type.'}
        </p>
        {asksForCode && (
          <label>
            Pairing code
            <input
              className="field phone-code"
              required
              autoCapitalize="characters"
              autoComplete="off"
              autoCorrect="off"
              spellCheck={false}
              value={code}
              onChange={(event) => setCode(event.target.value)}
            />
          </label>
        )}
        <label>
          Device name
          <input
            className="field"
            maxLength={64}
            enterKeyHint="go"
            value={name}
            onChange={(event) => setName(event.target.value)}
          />
        </label>
        <Alert text={failure} />
        <button className="button primary" aria-disabled={busy}>
          {busy ? 'Pairing…' : 'Pair'}
        </button>
        {children}
      </form>
    </main>
  );
}
