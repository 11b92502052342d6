// The settings page's list of extensions, and installing one.
import './extensions.css';
import { TriangleAlert } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Alert, useAttempt } from '../../ui/Alert';
import { useUi, useWorkbench } from '../../workbench/workbench';
import { ExtensionRow } from './ExtensionRow';

export function Extensions(): ReactNode {
  const { client } = useWorkbench();
  const extensions = useUi((state) => state.app.extensions);
  const field = useRef<HTMLInputElement>(null);
  const [folder, setFolder] = useState('');
  const [installing, setInstalling] = useState(false);
  const [problem, attempt] = useAttempt();
  const install = async (): Promise<void> => {
    setInstalling(true);
    await client.call('extensions.install', { folder: folder.trim() }).finally(() => setInstalling(false));
    setFolder('');
  };
  const browse = async (): Promise<void> => {
    const chosen = await client.desktop('chooseFolder');
    if (chosen) setFolder(chosen);
  };
  return (
    <>
      <ul aria-label="Extensions">
        {extensions.map((extension) => (
          <ExtensionRow key={extension.name} extension={extension} onGone={() => field.current?.focus()} />
        ))}
      </ul>
      <form
        className="setting extension-install"
        onSubmit={(event) => {
          event.preventDefault();
          if (!installing) attempt(install());
        }}
      >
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
          <button type="button" className="button" onClick={() => attempt(browse())}>
            Browse…
          </button>
          <button className="button primary">{installing ? 'Installing…' : 'Install'}</button>
        </div>
        <Alert text={problem} />
      </form>
    </>
  );
}
