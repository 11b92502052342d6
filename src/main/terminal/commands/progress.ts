// Where a shell is between one prompt and the next.
import type { Abilities } from '../hooks/marks';
import type { Command } from './command';

/** `starting` lasts until the first prompt, so for ever in a shell with no hooks. `ending` lasts until the next one. */
export type Phase = 'starting' | 'prompt' | 'continuation' | 'running' | 'ending';

/** Enough to go on following a shell that outlived Tandem. It has no command's text, which is the history's to keep. */
export interface Progress {
  phase: Phase;
  abilities: Abilities;
  cwd: string;
  current: Pick<Command, 'by' | 'deviceName' | 'cwd' | 'startedMs' | 'start'> | undefined;
  /** Whether there may be text on the line. */
  typed: boolean;
}
