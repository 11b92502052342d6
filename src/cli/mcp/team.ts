// Reaching other panes, which the person is asked about the first time.
import { z } from 'zod';
import { Milliseconds } from '@shared/api/commands';
import type { PaneSummary } from '@shared/api/panes';
import { call, type Endpoint } from '../client/instance';
import type { OwnPane } from './own-pane';

/** Some clients give a tool call only a minute. */
export const WAIT_MS = 45_000;

export const Timeout = Milliseconds.default(WAIT_MS);
export const PaneName = z.string().min(1).describe("A pane's id or title");

export interface Team {
  endpoint: Endpoint;
  panes: PaneSummary[];
  /** What remains of a call's time, some of which may have gone on the approval. */
  timeLeft(ms: number): number;
}

export function joinTeam(ownPane: OwnPane, signal: AbortSignal): Promise<Team> {
  return ownPane.asAgent(async (endpoint) => {
    const started = Date.now();
    const patience = AbortSignal.timeout(WAIT_MS);
    try {
      const { panes } = await call(endpoint, 'panes.list', {}, AbortSignal.any([signal, patience]));
      const waited = Date.now() - started;
      return { endpoint, panes, timeLeft: (ms) => Math.max(0, ms - waited) };
    } catch (cause) {
      if (!patience.aborted) throw cause;
      throw new Error(
        'The person has been asked in Tandem to let you work with other panes, and has not answered yet. Nothing was done. Call this again to go on waiting.',
        { cause },
      );
    }
  });
}
