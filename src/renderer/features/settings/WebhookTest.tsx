// Sends the webhook a test, and says how its last push went, whether that was a test or not.
import { type ReactNode, useState } from 'react';
import type { Delivery } from '@shared/api/webhook';
import { messageOf } from '@shared/errors';
import { whenText } from '../../ui/times';
import { useUi, useWorkbench } from '../../workbench/workbench';

function outcomeText({ ms, test, failure, linked }: Delivery): string {
  const what = `${test ? 'The test' : 'The last notification'} (${whenText(ms, new Date())})`;
  if (failure) return `${what} was not sent. ${failure}`;
  return `${what} was sent.${linked ? '' : ' It had no link: pair a phone, and notifications will open their pane.'}`;
}

export function WebhookTest(): ReactNode {
  const { client } = useWorkbench();
  const last = useUi((state) => state.app.webhook);
  const url = useUi((state) => state.app.settings.values['webhook.url']);
  const [sending, setSending] = useState(false);
  const [refusal, setRefusal] = useState<{ url: string; text: string }>();
  const test = async (): Promise<void> => {
    if (sending) return;
    setSending(true);
    setRefusal(undefined);
    await client
      .call('webhook.test', {})
      .catch((error: unknown) => setRefusal({ url, text: messageOf(error) }));
    setSending(false);
  };
  const refused = refusal?.url === url ? refusal.text : undefined;
  const outcome = refused ?? (last ? outcomeText(last) : 'Nothing has been sent yet.');
  return (
    <div className="setting">
      <p className={!sending && (refused || last?.failure) ? 'problem setting-outcome' : 'muted'}>
        <output>{sending ? 'Sending…' : outcome}</output>
      </p>
      <button className="button" aria-disabled={sending} onClick={() => void test()}>
        Send a test
      </button>
    </div>
  );
}
