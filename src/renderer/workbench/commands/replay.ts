// Presses a key in the composer after the fact. A made-up event edits nothing, so the editing is done here.

/** `execCommand` is the only way to edit a field that keeps its undo history. */
const EDITS: Record<string, string> = {
  Enter: 'insertLineBreak',
  Backspace: 'delete',
  Delete: 'forwardDelete',
};
const MOVES: Record<string, [direction: string, unit: string]> = {
  ArrowLeft: ['left', 'character'],
  ArrowRight: ['right', 'character'],
  Home: ['backward', 'lineboundary'],
  End: ['forward', 'lineboundary'],
};

export function replayKey(box: HTMLTextAreaElement, event: KeyboardEvent, isText: boolean): void {
  box.focus();
  if (isText) return void document.execCommand('insertText', false, event.key);
  if (!box.dispatchEvent(new KeyboardEvent('keydown', event))) return;
  const edit = EDITS[event.key];
  const move = MOVES[event.key];
  if (edit) document.execCommand(edit);
  else if (move) getSelection()?.modify(event.shiftKey ? 'extend' : 'move', ...move);
}
