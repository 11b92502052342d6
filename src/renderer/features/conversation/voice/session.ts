// One pane's time in voice mode: what the person says goes to the agent, and what the agent says is spoken.
import type { PaneId } from '@shared/ids';
import type { Unsubscribe } from '@shared/signal';
import type { PaneState } from '@shared/state';
import type { ConversationFeed } from '../../../transcript/feed';
import type { Workbench } from '../../../workbench/workbench';
import { deliver } from '../composer/deliver';
import { record } from './microphone';
import { inVoiceMode, leaveVoiceMode } from './mode';
import { Narrator } from './narrator';
import { readOn } from './speakable';
import { Speaker } from './speaker';
import { say } from './system-voice';
import { Talk } from './talk';
import { base64Of } from './wav';

export const PASSWORD_WANTED = 'The shared shell wants a password. Type it in the drawer, and do not say it.';

/** What the pane is waiting for the person to answer. */
function questionOf(pane: PaneState | undefined): { id: string; text: string } | undefined {
  const [approval] = pane?.approvals ?? [];
  if (approval) return { id: approval.id, text: `Approval needed: ${approval.summary}` };
  return pane?.sharing?.secret ? { id: 'password', text: PASSWORD_WANTED } : undefined;
}

export class VoiceSession {
  readonly talk: Talk;
  readonly speaker: Speaker;
  readonly #pane: PaneId;
  readonly #narrator: Narrator;

  constructor(
    private readonly workbench: Workbench,
    id: PaneId,
    private readonly feed: ConversationFeed,
  ) {
    const { client } = workbench;
    this.#pane = id;
    this.#narrator = new Narrator(feed.store.getState());
    this.speaker = new Speaker((text, signal) => say(workbench, text, signal));
    this.talk = new Talk({
      record,
      transcribe: async (wav) => (await client.call('voice.transcribe', { wav: base64Of(wav) })).text,
      send: (text) => deliver(client, { id, text, message_id: crypto.randomUUID() }),
    });
  }

  follow(): Unsubscribe {
    const { speaker, talk } = this;
    const id = this.#pane;
    const stops = [
      this.feed.store.subscribe((state) => this.#narrator.take(state).forEach((text) => speaker.add(text))),
      talk.store.subscribe(({ microphone }) => speaker.setPaused(microphone !== 'off')),
      this.workbench.store.subscribe((state, before) => {
        if (questionOf(state.app.panes[id])?.id !== questionOf(before.app.panes[id])?.id)
          void this.#announce();
        // Opening a panel ends voice mode, which would hide it.
        const rearranged = state.arrangements[id] !== before.arrangements[id];
        if (inVoiceMode(this.workbench.keyOf(id)) && (rearranged || !state.app.panes[id]))
          leaveVoiceMode(this.workbench);
      }),
    ];
    void this.#announce();
    return () => {
      for (const stop of stops) stop();
      talk.abandon();
      speaker.hush();
    };
  }

  press(): void {
    this.#hush();
    void this.talk.press();
  }

  /** Stops the transcribing, the voice and the agent's turn. */
  stop(): void {
    this.talk.abandon();
    this.#hush();
    this.workbench.act('conversation.interrupt', { id: this.#pane });
  }

  #hush(): void {
    this.#narrator.skip(this.feed.store.getState());
    this.speaker.hush();
  }

  async #announce(): Promise<void> {
    const workbench = this.workbench;
    const id = this.#pane;
    const question = questionOf(workbench.state.app.panes[id]);
    if (!question) return;
    // A question can arrive before the words that led up to it. A call's answer arrives after both, so one is waited for.
    await workbench.ask('conversation.state', { id });
    const wanted = (): boolean =>
      inVoiceMode(workbench.keyOf(id)) && questionOf(workbench.state.app.panes[id])?.id === question.id;
    for (const text of readOn(question.text, { offset: 0 }, true).sentences) this.speaker.add(text, wanted);
  }
}
