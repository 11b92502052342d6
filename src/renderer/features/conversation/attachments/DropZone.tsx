// Takes the files that are dropped or pasted anywhere in the pane's body, which leaves out its drawer.
import { Paperclip } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { droppedFiles, type Incoming, pastedFiles } from '../../../client/incoming-files';
import { useWorkbench } from '../../../workbench/workbench';

export function DropZone({ onFiles }: { onFiles: (files: Incoming[]) => void }): ReactNode {
  const { client } = useWorkbench();
  const hint = useRef<HTMLDivElement>(null);
  const [over, setOver] = useState(false);
  const take = useEffectEvent(onFiles);

  useEffect(() => {
    const body = hint.current?.closest<HTMLElement>('.pane-body');
    if (!body) return undefined;
    const mounted = new AbortController();
    const listening = { signal: mounted.signal };
    const drag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.dataTransfer.dropEffect = 'copy';
      setOver(event.type !== 'drop');
      if (event.type === 'drop') take(droppedFiles(event.dataTransfer, client));
    };
    const leave = ({ relatedTarget }: DragEvent): void => {
      if (!(relatedTarget instanceof Node && body.contains(relatedTarget))) setOver(false);
    };
    const paste = (event: ClipboardEvent): void => {
      const files = pastedFiles(event.clipboardData, client);
      if (files.length === 0) return;
      event.preventDefault();
      take(files);
    };
    for (const type of ['dragenter', 'dragover', 'drop'] as const)
      body.addEventListener(type, drag, listening);
    body.addEventListener('dragleave', leave, listening);
    body.addEventListener('paste', paste, listening);
    return () => mounted.abort();
  }, [client]);

  return (
    <div ref={hint} className="drop-hint" hidden={!over}>
      <Paperclip />
      Drop files or folders to attach them
    </div>
  );
}
