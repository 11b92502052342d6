// The button to hold, what is happening now, and the other things that the person can do.
import { AudioLines, Ellipsis, Mic, Square } from 'lucide-react';
import type { CSSProperties, ReactNode } from 'react';
import { useStore } from 'zustand';
import { RECORDING_SECONDS } from '@shared/api/voice';
import type { PaneState } from '@shared/state';
import { Alert } from '../../../ui/Alert';
import { useWorkbench } from '../../../workbench/workbench';
import { leaveVoiceMode } from './mode';
import { PASSWORD_WANTED, type VoiceSession } from './session';
import { WindowButtons } from './SideWindows';
import type { TalkState } from './talk';

const PHASES = {
  ready: { words: 'Ready', Icon: Mic },
  opening: { words: 'Opening the microphone', Icon: Mic },
  listening: { words: 'Listening', Icon: Mic },
  transcribing: { words: 'Transcribing', Icon: Ellipsis },
  asking: { words: 'Waiting for your answer', Icon: Mic },
  working: { words: 'Working', Icon: Ellipsis },
  speaking: { words: 'Speaking', Icon: AudioLines },
};

interface Props {
  pane: PaneState;
  session: VoiceSession;
  working: boolean;
  /** The system has no voice. `SetUp` says so, and speech failures are not shown here. */
  mute: boolean;
}

function phaseOf(talk: TalkState, speaking: boolean, { pane, working }: Props): keyof typeof PHASES {
  if (talk.microphone !== 'off') return talk.microphone === 'on' ? 'listening' : 'opening';
  if (talk.transcribing > 0) return 'transcribing';
  if (speaking) return 'speaking';
  if (pane.approvals.length > 0 || pane.sharing?.secret) return 'asking';
  return working ? 'working' : 'ready';
}

export function Controls(props: Props): ReactNode {
  const { pane, session, mute } = props;
  const workbench = useWorkbench();
  const talk = useStore(session.talk.store);
  const speech = useStore(session.speaker.store);
  const phase = phaseOf(talk, speech.speaking && !mute, props);
  const { words, Icon } = PHASES[phase];
  const failure = talk.note?.failed ? talk.note.text : !mute && speech.problem;
  const hint = pane.sharing?.secret ? PASSWORD_WANTED : talk.note?.text;
  return (
    <div className="voice-controls" data-phase={phase}>
      <button
        className="voice-talk"
        aria-label="Hold to talk"
        aria-keyshortcuts="Space"
        style={{ '--level': talk.level } as CSSProperties}
        onPointerDown={({ button, currentTarget, pointerId }) => {
          if (button !== 0) return;
          currentTarget.setPointerCapture(pointerId);
          session.press();
        }}
        onPointerUp={() => session.talk.release()}
        onPointerCancel={() => session.talk.cancel()}
        // A long touch would open a context menu.
        onContextMenu={(event) => event.preventDefault()}
        // Enter, or a screen reader, cannot hold: one press starts and the next sends.
        onKeyDown={(event) => event.key === 'Enter' && event.repeat && event.preventDefault()}
        onClick={({ detail }) => {
          if (detail === 0 && talk.microphone === 'off') session.press();
          else if (detail === 0) session.talk.release();
        }}
      >
        <Icon />
      </button>
      <div className="voice-state">
        <output>{words}</output>
        {failure ? (
          <Alert text={failure} />
        ) : phase === 'listening' ? (
          <p className="muted" role="timer">
            {talk.seconds} s of {RECORDING_SECONDS}. Let go to send.
          </p>
        ) : (
          <p className="muted" aria-live="polite">
            {hint ?? (
              <>
                Hold <kbd>Space</kbd> to talk
              </>
            )}
          </p>
        )}
      </div>
      <div className="voice-actions">
        <WindowButtons pane={pane} />
        <button
          className="button"
          aria-keyshortcuts="S"
          title="Stop the agent and the voice"
          disabled={phase === 'ready'}
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => session.stop()}
        >
          <Square aria-hidden />
          Stop <kbd aria-hidden>S</kbd>
        </button>
        <button className="button" aria-keyshortcuts="Escape" onClick={() => leaveVoiceMode(workbench)}>
          Leave <kbd aria-hidden>Esc</kbd>
        </button>
      </div>
    </div>
  );
}
