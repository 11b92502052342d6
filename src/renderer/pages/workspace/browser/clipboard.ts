// The clipboard and the Edit commands in a browser. Nothing has replaced `execCommand` for a field's undo history.
/* oxlint-disable typescript/no-deprecated */
import type { EditAction } from '@shared/bridge';
import { KEYBOARD_OS } from '../../../client/platform';

const PASTE_KEYS = KEYBOARD_OS === 'macos' ? '⌘V' : 'Ctrl+Shift+V';

/** The older way, which needs a key or click just before it, but neither HTTPS nor a permission. */
function copyByEvent(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener('copy', fill, { capture: true });
  const copied = document.execCommand('copy');
  removeEventListener('copy', fill, { capture: true });
  return copied;
}

export async function writeClipboard(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
  } catch (cause) {
    if (!copyByEvent(text))
      throw new Error('The browser did not let Tandem copy. Click in the page, and try again.', { cause });
  }
}

async function readClipboard(): Promise<DataTransfer> {
  const data = new DataTransfer();
  try {
    for (const item of await navigator.clipboard.read()) {
      if (item.types.includes('text/plain'))
        data.setData('text/plain', await (await item.getType('text/plain')).text());
      if (item.types.includes('image/png'))
        data.items.add(new File([await item.getType('image/png')], 'image.png', { type: 'image/png' }));
    }
  } catch (cause) {
    throw new Error(`The browser did not let Tandem read the clipboard. Paste with ${PASTE_KEYS}.`, {
      cause,
    });
  }
  return data;
}

/** As an event, so that it meets the same warning and the same handling of images as a paste by key. */
async function paste(): Promise<void> {
  const data = await readClipboard();
  // Firefox ignores the data that is given to a ClipboardEvent's constructor.
  const event = Object.assign(new Event('paste', { bubbles: true, cancelable: true }), {
    clipboardData: data,
  });
  if (document.activeElement?.dispatchEvent(event))
    document.execCommand('insertText', false, data.getData('text/plain'));
}

export async function edit(action: EditAction): Promise<void> {
  if (action === 'paste') await paste();
  else document.execCommand(action);
}
