// Files dropped on a terminal are typed as quoted paths. Other drags, such as a pane's, pass by.
import type { Terminal } from '@xterm/xterm';
import type { ShellId } from '@shared/ids';
import type { Workbench } from '../workbench';

export function acceptDrops(workbench: Workbench, terminal: Terminal, shell: ShellId): void {
  const { element } = terminal;
  const type = async (files: File[]): Promise<void> => {
    const paths = files.map((file) => workbench.client.pathOf(file)).filter((path) => path !== '');
    if (paths.length === 0) throw new Error('What was dropped is not a file on disk. Save it first.');
    const { words } = await workbench.client.call('shells.quote', { id: shell, paths });
    terminal.focus();
    // As a paste, which is how agents recognise the path of an image.
    terminal.paste(`${words.join(' ')} `);
  };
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
    if (dropped) void workbench.attempt(type([...dropped.files]));
  });
}
