import type { voiceOperations } from '@shared/api/voice';
import type { Uses } from '../services';
import type { Handlers } from './handler';

export function voiceHandlers({ voice }: Uses<'voice'>): Handlers<keyof typeof voiceOperations> {
  return {
    'voice.status': () => voice.status(),
    'voice.transcribe': async ({ wav }, { signal }) => ({
      text: await voice.transcribe(Buffer.from(wav, 'base64'), signal),
    }),
    async 'voice.speak'({ text }) {
      await voice.speak(text.toWellFormed());
      return {};
    },
    async 'voice.hush'() {
      await voice.hush();
      return {};
    },
  };
}
