// Who typed some input: the person, a named device or an agent.
import type { Actor } from '@shared/actor';

/** The person, at the desktop or at the device of this name. The gate treats both alike. */
export type Typist = 'human' | { device: string };
export type Author = Typist | 'agent';

export function signatureOf(author: Author): { by: Actor; deviceName: string | undefined } {
  return typeof author === 'string'
    ? { by: author, deviceName: undefined }
    : { by: 'device', deviceName: author.device };
}
