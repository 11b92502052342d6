// Whether the person has left a line half typed in a shell, at its prompt or in a program that it is running.
import type { Shell } from '../shells/shell';
import { Drafts } from './draft';

const drafts = new WeakMap<Shell, Drafts>();

/** `asksForSecret` says that the shell is at a password prompt, where even one key is the start of something. */
export async function hasUnfinishedLine(shell: Shell, asksForSecret: boolean): Promise<boolean> {
  if (!shell.running) return false;
  const { editing, keystrokes } = shell.commands;
  // A program cannot be asked about its line. A single key with no Enter is how its menus are answered.
  if (!editing) return keystrokes.pending > (asksForSecret ? 0 : 1);
  const editor = drafts.get(shell) ?? new Drafts(shell);
  drafts.set(shell, editor);
  return editor.possible('person') && editor.exists();
}
