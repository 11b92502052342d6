// Sends the webhook a test, and says how its last push went, whether that was a test or not.
import { type ReactNode, useState } from 'react';
import type { Delivery } from '@shared/api/webhook';
import { useAttempt } from '../../ui/Alert';
import { whenText } from '../../ui/times';
import { useUi, useWorkbench } from '../../workbench/workbench';

function outcomeText({ ms, test, failure, linked }: Delivery): string {
  const what = `${test ? 'The test' : 'The last notification'} (${whenText(ms, new Date())})`;
  if (failure) return `${what} was not sent. ${failure}`;
  return `${what} was sent.${linked ? '' : ' It had no link: pair a device, and notifications will open their pane.'}`;
}

export function WebhookTest(): ReactNode {
  const { client } = useWorkbench();
  const last = useUi((state) => state.app.webhook);
  const url = useUi((state) => state.app.settings.values['webhook.url']);
  const [refusal, attempt, sending] = useAttempt();
  const [tested, setTested] = useState<string>();
  const test = (): void => {
    if (sending) return;
    setTested(url);
    attempt(client.call('webhook.test', {}));
  };
  const refused = tested === url ? refusal : undefined;
  const outcome = refused ?? (last ? outcomeText(last) : 'Nothing has been sent yet.');
  return (
    <div className="setting">
      <p className={!sending && (refused || last?.failure) ? 'problem setting-outcome' : 'muted'}>
        <output>{sending ? 'Sending…' : outcome}</output>
      </p>
      <button className="button" aria-disabled={sending} onClick={test}>
        Send a test
      </button>
    </div>
  );
}
