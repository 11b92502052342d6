// Files dropped or pasted on a terminal are typed as quoted paths, after being copied if its shell is on another
// machine. Other drags, such as a pane's, pass by.
import type { Terminal } from '@xterm/xterm';
import type { ShellId } from '@shared/ids';
import type { Client } from '../../client/client';
import { droppedFiles, type Incoming } from '../../client/incoming-files';
import type { Workbench } from '../workbench';

/** An image that is not on disk, or any file from another computer, is stored, so that it has a path. */
async function pathOf(client: Client, file: Incoming): Promise<string> {
  if (typeof file === 'string') return file;
  if (!(file instanceof File))
    throw new Error(`${file.name} is a folder, and only files can be dropped on a terminal from here.`);
  if (client.sharesDisk && !file.type.startsWith('image/'))
    throw new Error(`${file.name} is not a file on disk. Save it first.`);
  const { id, name } = await client.upload(file, () => undefined);
  return (await client.call('attachments.path', { id, name })).path;
}

export async function typePaths(
  { client }: Workbench,
  terminal: Terminal,
  shell: ShellId,
  files: Incoming[],
): Promise<void> {
  if (files.length === 0) throw new Error('What was dropped is not a file on disk. Save it first.');
  const here = await Promise.all(files.map((file) => pathOf(client, file)));
  const { paths } = await client.call('shells.copy', { id: shell, paths: here });
  const { words } = await client.call('shells.quote', { id: shell, paths });
  // As a paste, which is how agents recognise the path of an image.
  terminal.paste(`${words.join(' ')} `);
}

export function acceptDrops(workbench: Workbench, terminal: Terminal, shell: ShellId): void {
  const { element } = terminal;
  const claim = (event: DragEvent): DataTransfer | undefined => {
    if (!event.dataTransfer?.types.includes('Files')) return undefined;
    event.preventDefault();
    event.dataTransfer.dropEffect = 'copy';
    return event.dataTransfer;
  };
  element?.addEventListener('dragenter', claim);
  element?.addEventListener('dragover', claim);
  element?.addEventListener('drop', (event) => {
    const dropped = claim(event);
    if (!dropped) return;
    terminal.focus();
    void workbench.attempt(typePaths(workbench, terminal, shell, droppedFiles(dropped, workbench.client)));
  });
}
