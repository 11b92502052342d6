import { FolderPlus, Paperclip } from 'lucide-react';
import type { ReactNode } from 'react';
import { incoming } from '../../../client/incoming-files';
import { IconButton } from '../../../ui/IconButton';
import { useWorkbench } from '../../../workbench/workbench';
import { attachFolder } from './choose';
import type { Tray } from './tray';

interface Props {
  tray: Tray;
  /** Gives the keyboard back to the message. */
  onDone: () => void;
}

export function AttachButtons({ tray, onDone }: Props): ReactNode {
  const workbench = useWorkbench();
  return (
    <>
      <span className="icon-button attach-files">
        <Paperclip />
        <input
          type="file"
          multiple
          aria-label="Attach files"
          title="Attach files"
          onChange={({ target }) => {
            void tray.add(incoming(target.files ?? [], workbench.client));
            // Cleared, so that choosing the same file again fires another change event.
            target.value = '';
            onDone();
          }}
        />
      </span>
      <IconButton
        icon={FolderPlus}
        label="Attach a folder"
        title="Attach a folder"
        onClick={() => {
          onDone();
          void workbench.attempt(attachFolder(workbench, tray));
        }}
      />
    </>
  );
}
