// What Tandem needs of anything that runs subagents: a provider, a child conversation or an extension.

/** What the person can do to a subagent. A rejection's message is shown to them. */
export interface SubagentControls {
  /** Resolves once it has been asked to. The source still reports its end. */
  stop?(): Promise<void>;
  /** How to give it a message, or a sentence that says why it takes none. */
  messages: ((text: string) => Promise<void>) | string;
}

export interface SubagentSource extends SubagentControls {
  label: string;
  /** What it was asked to do. */
  prompt?: string;
}

export interface SubagentEnd {
  state: 'finished' | 'stopped' | 'failed';
  /** Why it failed, or else its answer, which is left out if its last step is already one. */
  text?: string;
}
