import type { voiceOperations } from '@shared/api/voice';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function voiceHandlers({ voice }: Uses<'voice'>): Handlers<keyof typeof voiceOperations> {
  return {
    'voice.status': () => voice.status(),
    'voice.transcribe': async ({ wav }, { signal }) => ({
      text: await voice.transcribe(Buffer.from(wav, 'base64'), signal),
    }),
    'voice.speak': ({ text }) => voice.speak(text.toWellFormed()),
    'voice.hush': () => voice.hush(),
  };
}
