// Who did something in a shell or a conversation.
import { z } from 'zod';

export const Actor = z.enum(['human', 'agent', 'device']);
export type Actor = z.infer<typeof Actor>;
