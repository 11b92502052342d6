// What voice mode lacks, and how to get it.
import { Info } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { IN_BROWSER, KEYBOARD_OS } from '../../../client/platform';
import { SettingsDialog } from '../../../workbench/settings/SettingsDialog';
import { useUi, useWorkbench } from '../../../workbench/workbench';
import { hasMicrophone, NO_MICROPHONE } from './microphone';
import { NO_BROWSER_VOICE, speaksInPage } from './system-voice';

export interface Missing {
  transcriber?: string | null;
  microphone?: boolean;
  voice?: string | null;
}

/** Looks again when the settings or the devices change, and when the person comes back from installing something. */
export function useMissing(): Missing {
  const workbench = useWorkbench();
  const settings = useUi((state) => state.app.settings.values);
  const [missing, setMissing] = useState<Missing>({});
  useEffect(() => {
    const current = new AbortController();
    const { signal } = current;
    const look = async (): Promise<void> => {
      const [status, microphone] = await Promise.all([
        workbench.client.call('voice.status', {}),
        hasMicrophone(),
      ]);
      if (signal.aborted) return;
      const inPage = speaksInPage(workbench, settings['voice.speaker']);
      setMissing({
        transcriber: status.transcriber_problem,
        microphone: !microphone,
        voice: inPage ? null : workbench.client.sharesDisk ? status.speaker_problem : NO_BROWSER_VOICE,
      });
    };
    const again = (): void => void workbench.attempt(look());
    again();
    addEventListener('focus', again, { signal });
    if (isSecureContext) navigator.mediaDevices.addEventListener('devicechange', again, { signal });
    if ('speechSynthesis' in window) speechSynthesis.addEventListener('voiceschanged', again, { signal });
    return () => current.abort();
  }, [workbench, settings]);
  return missing;
}

export function SetUp({ missing: { transcriber, microphone, voice } }: { missing: Missing }): ReactNode {
  const workbench = useWorkbench();
  if (!transcriber && !microphone && !voice) return null;
  return (
    <section className="voice-setup" aria-label="Set up voice mode">
      <Info aria-hidden />
      <div>
        {transcriber && (
          <p>
            <strong>{transcriber}</strong> Install a speech recogniser such as whisper.cpp, and give its
            command in the settings, an argument to a line:{' '}
            <code>{'whisper-cli --model ~/models/ggml-base.en.bin --no-timestamps {file}'}</code>
          </p>
        )}
        {microphone && <p>{NO_MICROPHONE}</p>}
        {voice && (
          <p>
            <strong>{voice}</strong> To hear replies,{' '}
            {KEYBOARD_OS === 'linux'
              ? 'install espeak-ng or speech-dispatcher'
              : 'add a voice in your system’s speech settings'}
            {IN_BROWSER ? ', and restart the browser.' : ', or give a speech command in the settings.'}
          </p>
        )}
      </div>
      {(transcriber ?? voice) && (
        <button
          className="button small"
          onClick={() => workbench.set({ dialog: <SettingsDialog first="voice" /> })}
        >
          Voice settings
        </button>
      )}
    </section>
  );
}
