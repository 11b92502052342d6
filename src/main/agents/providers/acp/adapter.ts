// The adapter for any agent that speaks the Agent Client Protocol. A provider that does builds its own on this.
import type { Adapter } from '../adapter';
import type { Dialect } from './dialect';
import { Session } from './session';

/** An agent gets the one of `dialects` that has the name in its handshake, or else the plain one. */
export function acpAdapter(dialects: readonly Dialect[]): Adapter {
  return {
    launch: () => ({ args: [] }),
    modes: [],
    connect: (setup, write, events) => new Session(setup, write, events, dialects),
  };
}
