// The settings page's list of extensions, and installing one.
import './extensions.css';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Alert, useAttempt } from '../../ui/Alert';
import { submitTo } from '../../ui/submit';
import { BrowseButton } from '../../workbench/dialogs/BrowseButton';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { ExtensionRow } from './ExtensionRow';

export function Extensions(): ReactNode {
  const { client } = useWorkbench();
  const extensions = useUi((state) => state.app.extensions);
  const field = useRef<HTMLInputElement>(null);
  const [folder, setFolder] = useState('');
  const [problem, attempt, installing] = useAttempt();
  const install = async (): Promise<void> => {
    await client.call('extensions.install', { folder: folder.trim() });
    setFolder('');
  };
  return (
    <>
      <ul aria-label="Extensions">
        {extensions.map((extension) => (
          <ExtensionRow key={extension.name} extension={extension} onGone={() => field.current?.focus()} />
        ))}
      </ul>
      <form className="setting extension-install" onSubmit={submitTo(() => installing || attempt(install()))}>
        <div>
          <div className="setting-name">
            <label htmlFor="extension-folder">Install from a folder</label>
          </div>
          <p id="extension-warning">
            <TriangleAlert aria-hidden /> An extension runs with your rights. It can read your files, run
            programs and see your terminals, so install only what you trust.
          </p>
        </div>
        <div className="extension-controls">
          <input
            ref={field}
            id="extension-folder"
            className="field"
            required
            spellCheck={false}
            placeholder="A folder that holds tandem-extension.json"
            aria-describedby="extension-warning"
            aria-invalid={problem !== undefined}
            value={folder}
            onChange={(event) => setFolder(event.target.value)}
          />
          <BrowseButton onChoose={setFolder} />
          <button className="button primary">{installing ? 'Installing…' : 'Install'}</button>
        </div>
        <Alert text={problem} />
      </form>
    </>
  );
}
