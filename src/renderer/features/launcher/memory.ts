// What the launcher remembers: the choices of the last launch, and a first message that has not been sent.
import { mapValues } from 'es-toolkit';
const KEY = 'launcher';
const DRAFT_KEY = 'launcher.draft';

export interface Choices {
  provider: string | undefined;
  conversation: boolean;
  worktree: boolean;
  beside: boolean;
  /** Until the person has chosen, the setting `shell.durable` decides. */
  durable: boolean | undefined;
}

export function lastChoices(): Choices {
  const saved = new URLSearchParams(localStorage.getItem(KEY) ?? '');
  return {
    provider: saved.get('provider') || undefined,
    conversation: saved.get('conversation') === 'true',
    worktree: saved.get('worktree') === 'true',
    beside: saved.get('beside') === 'true',
    durable: saved.get('durable') ? saved.get('durable') === 'true' : undefined,
  };
}

export function rememberChoices(choices: Choices): void {
  const saved = new URLSearchParams(mapValues(choices, (value) => String(value ?? '')));
  localStorage.setItem(KEY, saved.toString());
}

/** The unsent message lasts as long as the window, so that a stray click outside the dialog loses nothing. */
export const draft = (): string => sessionStorage.getItem(DRAFT_KEY) ?? '';
export const saveDraft = (text: string): void => sessionStorage.setItem(DRAFT_KEY, text);
