// Chooses a folder on the machine where the shells run, which this computer's own dialog cannot see. It opens over
// another dialog, so it has a root of its own.
import './folder-chooser.css';
import { CornerLeftUp, Folder } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';
import { machineName } from '@shared/api/machines';
import type { FolderEntry } from '@shared/api/panels';
import { messageOf } from '@shared/errors';
import { Alert } from '../../ui/Alert';
import { moveFocus } from '../../ui/menu-keys';
import { modalRef } from '../../ui/refs';
import { currentWorkspace } from '../../workbench/current';
import type { Workbench } from '../../workbench/workbench';

interface Listing {
  path: string;
  folders: FolderEntry[];
  cut: boolean;
}

/** Nothing for `/` or a drive. */
function parentOf(path: string): string | undefined {
  const parent = /^(.*[\\/])[^\\/]+[\\/]?$/.exec(path)?.[1];
  return parent && (/^(\w:)?[\\/]$/.test(parent) ? parent : parent.slice(0, -1));
}

function FolderChooser({
  workbench,
  done,
}: {
  workbench: Workbench;
  done: (path?: string) => void;
}): ReactNode {
  const { client, state } = workbench;
  const list = useRef<HTMLFieldSetElement>(null);
  const [wanted, setWanted] = useState(currentWorkspace(state.app)?.folder ?? state.app.home);
  const [listing, setListing] = useState<Listing>();
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    let current = true;
    client.call('files.list', { path: wanted }).then(
      ({ entries, cut }) => {
        if (!current) return;
        setProblem(undefined);
        setListing({ path: wanted, folders: entries.filter(({ kind }) => kind === 'folder'), cut });
      },
      (error: unknown) => current && setProblem(messageOf(error)),
    );
    return () => void (current = false);
  }, [client, wanted]);
  useEffect(() => {
    if (listing) list.current?.querySelector('button')?.focus();
  }, [listing]);

  const path = listing?.path ?? wanted;
  const parent = parentOf(path);
  return (
    <dialog
      ref={modalRef}
      className="modal"
      aria-label="Choose a folder"
      closedby="any"
      onCancel={() => done()}
    >
      <div className="modal-header">
        <h2>Choose a folder</h2>
      </div>
      <div className="modal-body">
        <code className="folder-path">{path}</code>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- arrows move between its buttons */}
        <fieldset key={path} ref={list} className="folder-list" aria-label="Folders" onKeyDown={moveFocus}>
          {parent && (
            <button onClick={() => setWanted(parent)}>
              <CornerLeftUp className="muted" />
              Parent folder
            </button>
          )}
          {listing?.folders.map((folder) => (
            <button key={folder.path} tabIndex={parent ? -1 : 0} onClick={() => setWanted(folder.path)}>
              <Folder className="muted" />
              <span className="clip">{folder.name}</span>
            </button>
          ))}
          {listing?.folders.length === 0 && <p className="muted">There are no folders in this one.</p>}
          {listing?.cut && (
            <p className="muted">There are more. For one of those, cancel and type its path.</p>
          )}
        </fieldset>
      </div>
      <Alert className="modal-failure" text={problem} />
      <div className="modal-footer">
        <p className="modal-hint muted">
          On {state.machine ? machineName(state.machine) : 'the machine where Tandem runs'}
        </p>
        <button className="button" onClick={() => done()}>
          Cancel
        </button>
        <button className="button primary" disabled={!listing} onClick={() => done(path)}>
          Choose
        </button>
      </div>
    </dialog>
  );
}

/** Nothing if the person cancels, or if the dialog beneath it goes. */
export function chooseFolder(workbench: Workbench): Promise<string | undefined> {
  return new Promise((resolve) => {
    const host = document.body.appendChild(document.createElement('div'));
    const root = createRoot(host);
    const done = (path?: string): void => {
      stopWatching();
      root.unmount();
      host.remove();
      resolve(path);
    };
    const stopWatching = workbench.store.subscribe(({ dialog }) => dialog ?? done());
    root.render(<FolderChooser workbench={workbench} done={done} />);
  });
}
