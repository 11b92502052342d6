// The programs behind voice mode.
import { z } from 'zod';
import { SystemText } from '../system-text';
import { type Declaration, Nothing } from './declare';

/** What speech recognisers are trained on. */
export const SAMPLES_PER_SECOND = 16_000;
/** Longer than anyone talks in one go, and it ends a recording whose key is stuck. */
export const RECORDING_SECONDS = 90;
/** About a minute of speech. */
export const UTTERANCE_CHARS = 1000;
/** That recording as base64, at two bytes a sample, with a second to spare for its header. */
const RECORDING_CHARS = Math.ceil(((RECORDING_SECONDS + 1) * SAMPLES_PER_SECOND * 2 * 4) / 3);

export const voiceOperations = {
  'voice.status': {
    route: 'GET /api/v1/voice',
    summary: 'Say what keeps the commands that transcribe and speak from running',
    internal: true,
    input: Nothing,
    output: z.object({
      transcriber_problem: z.string().nullable(),
      speaker_problem: z.string().nullable(),
    }),
  },
  'voice.transcribe': {
    route: 'POST /api/v1/voice/transcribe',
    summary: 'Turn a recording into text, with the command in `voice.transcriber`',
    internal: true,
    input: z.object({ wav: z.string().max(RECORDING_CHARS).describe('A 16 kHz mono WAV file, as base64') }),
    output: z.object({ text: z.string().describe('Empty if no words were heard') }),
  },
  'voice.speak': {
    route: 'POST /api/v1/voice/speak',
    summary: 'Say something aloud, in place of what is being said, and answer when that is over',
    internal: true,
    input: z.object({ text: SystemText.min(1).max(UTTERANCE_CHARS) }),
    output: Nothing,
  },
  'voice.hush': {
    route: 'POST /api/v1/voice/hush',
    summary: 'Stop what is being said',
    internal: true,
    input: Nothing,
    output: Nothing,
  },
} as const satisfies Record<string, Declaration>;
