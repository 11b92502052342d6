/** Whether the caret is in the first, or the last, of the lines as they are wrapped on screen. */
export function inOuterLine(box: HTMLTextAreaElement, first: boolean): boolean {
  const { selectionStart: at, selectionEnd, value } = box;
  const beyond = first ? value.slice(0, at) : value.slice(at);
  if (at !== selectionEnd || beyond.includes('\n')) return false;
  if (beyond === '') return true;
  // Only the browser knows where it wrapped, so it is asked to go to the end of the line, and then put back.
  getSelection()?.modify('move', first ? 'backward' : 'forward', 'lineboundary');
  const reached = box.selectionStart === (first ? 0 : value.length);
  box.setSelectionRange(at, at);
  return reached;
}

export function caretToEnd(box: HTMLTextAreaElement): void {
  box.setSelectionRange(box.value.length, box.value.length);
  box.scrollTop = box.scrollHeight;
}
