// A model's text as Markdown. The parser and the highlighter are fetched when a conversation first needs them.
import { type ReactNode, useEffect } from 'react';
import { createStore, useStore } from 'zustand';
import type { Markdown } from '../markdown/Markdown';
import { LongText } from '../text/LongText';

const loaded = createStore<{ Renderer?: typeof Markdown }>(() => ({}));

export function loadMarkdown(): void {
  if (loaded.getState().Renderer) return;
  import('../markdown/Markdown').then(
    (module) => loaded.setState({ Renderer: module.Markdown }),
    (error: unknown) => {
      console.error('Markdown is shown as plain text, because its code did not load.', error);
      loaded.setState({ Renderer: LongText });
    },
  );
}

export function Prose({ text, fold }: { text: string; fold: string }): ReactNode {
  const { Renderer } = useStore(loaded);
  useEffect(loadMarkdown, []);
  // Until the parser has loaded, invisible plain text takes about the room that the Markdown will.
  return Renderer ? (
    <Renderer text={text} fold={fold} />
  ) : (
    <LongText text={text} fold={fold} className="unseen" />
  );
}
