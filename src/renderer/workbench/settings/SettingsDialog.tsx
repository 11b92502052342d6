// The settings page. Every section stays mounted, so that text which could not be saved survives a look at another.
import './settings.css';
import { FileBraces } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { Modal } from '../dialogs/Modal';
import { Outlet } from '../Outlet';
import { type SectionId, SECTIONS } from '../settings-sections';
import { useUi, useWorkbench } from '../workbench';
import { openSettingsFile } from './open-file';
import { SettingsProblems } from './SettingsProblems';

const SECTION_IDS = Object.keys(SECTIONS) as SectionId[];
export function SettingsDialog({ first }: { first: SectionId }): ReactNode {
  const workbench = useWorkbench();
  const path = useUi((state) => state.app.settings.path);
  const [shown, setShown] = useState(first);
  const step = (event: KeyboardEvent): void => {
    const at = SECTION_IDS.indexOf(shown);
    const to = { ArrowDown: (at + 1) % SECTION_IDS.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    const next = to === undefined ? undefined : SECTION_IDS.at(to);
    if (!next) return;
    event.preventDefault();
    setShown(next);
    document.getElementById(`settings-tab-${next}`)?.focus();
  };
  return (
    <Modal title="Settings" className="settings">
      <SettingsProblems />
      <div className="settings-body">
        <div className="settings-side">
          <div role="tablist" aria-label="Sections" aria-orientation="vertical">
            {SECTION_IDS.map((id) => {
              const { title, Icon } = SECTIONS[id];
              return (
                <button
                  key={id}
                  id={`settings-tab-${id}`}
                  role="tab"
                  aria-selected={id === shown}
                  aria-controls={`settings-panel-${id}`}
                  tabIndex={id === shown ? 0 : -1}
                  data-autofocus={(id === first && id !== 'keys') || undefined}
                  onClick={() => setShown(id)}
                  onKeyDown={step}
                >
                  <Icon /> {title}
                </button>
              );
            })}
          </div>
        </div>
        {SECTION_IDS.map((id) => (
          <div
            key={id}
            id={`settings-panel-${id}`}
            className="settings-panel"
            role="tabpanel"
            aria-labelledby={`settings-tab-${id}`}
            hidden={id !== shown}
          >
            <Outlet name="settings" section={id} shown={shown} first={first} />
          </div>
        ))}
        <button className="settings-file" title={path} onClick={() => void openSettingsFile(workbench)}>
          <FileBraces /> Open settings.json
        </button>
      </div>
    </Modal>
  );
}
