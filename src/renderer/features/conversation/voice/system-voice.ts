// The system's voice: the page's own where it has one, and otherwise a command that the services run.
import type { Workbench } from '../../../workbench/workbench';

/** A voice that is not local would send the reply to a server. On Linux, Electron lists none by default. */
function pageVoice(): SpeechSynthesisVoice | undefined {
  const local =
    'speechSynthesis' in window ? speechSynthesis.getVoices().filter((voice) => voice.localService) : [];
  return (
    local.find((voice) => voice.default) ?? local.find(({ lang }) => lang === navigator.language) ?? local[0]
  );
}

function sayInPage(voice: SpeechSynthesisVoice, text: string, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const utterance = new SpeechSynthesisUtterance(text);
    utterance.voice = voice;
    utterance.addEventListener('end', () => resolve());
    utterance.addEventListener('error', ({ error }) =>
      reject(new Error(`The system’s voice failed (${error}).`)),
    );
    signal.addEventListener('abort', () => {
      resolve();
      speechSynthesis.cancel();
    });
    speechSynthesis.speak(utterance);
  });
}

export const NO_BROWSER_VOICE = 'This browser has no voice of its own.';

/** A speech command would be heard where Tandem runs, so a page on another computer never uses one. */
export function speaksInPage(
  { client }: Workbench,
  speaker: readonly string[],
): SpeechSynthesisVoice | undefined {
  return !client.sharesDisk || speaker.length === 0 ? pageVoice() : undefined;
}

export async function say(workbench: Workbench, text: string, signal: AbortSignal): Promise<void> {
  const voice = speaksInPage(workbench, workbench.state.app.settings.values['voice.speaker']);
  if (voice) return sayInPage(voice, text, signal);
  if (!workbench.client.sharesDisk) throw new Error(NO_BROWSER_VOICE);
  signal.addEventListener('abort', () => workbench.act('voice.hush', {}));
  await workbench.client.call('voice.speak', { text });
}
