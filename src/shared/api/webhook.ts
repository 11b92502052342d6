// The webhook that tells a phone about panes.
import { z } from 'zod';
import { type Declaration, Nothing } from './declare';

export const Delivery = z.object({
  ms: z.int(),
  test: z.boolean(),
  failure: z.string().nullable().describe('Null if the server took it'),
  linked: z.boolean().describe('It had a link, which it does only while the remote listener runs'),
});
export type Delivery = z.infer<typeof Delivery>;

export const webhookOperations = {
  'webhook.test': {
    route: 'POST /api/v1/webhook/test',
    summary: 'Send a test to `webhook.url`, and say how that went; 409 if it is not set',
    input: Nothing,
    output: Delivery,
  },
} as const satisfies Record<string, Declaration>;
