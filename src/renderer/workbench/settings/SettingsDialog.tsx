// The settings page. Every section stays mounted, so that text which could not be saved survives a look at another.
import './settings.css';
import '../../features/settings/controls.css';
import { FileBraces } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useState } from 'react';
import type { SettingKey } from '@shared/settings/schema';
import { Consents } from '../../features/connections/Consents';
import { ToolInstances } from '../../features/connections/ToolInstances';
import { Extensions } from '../../features/extensions/Extensions';
import { FIELDS, type SectionId, SECTIONS } from '../../features/settings/fields';
import { KeyBindings } from '../../features/settings/KeyBindings';
import { SettingRow } from '../../features/settings/SettingRow';
import { WebhookTest } from '../../features/settings/WebhookTest';
import { Modal } from '../dialogs/Modal';
import { useUi, useWorkbench } from '../workbench';
import { openSettingsFile } from './open-file';
import { SettingsProblems } from './SettingsProblems';

const SECTION_IDS = Object.keys(SECTIONS) as SectionId[];
const FIELD_KEYS = Object.keys(FIELDS) as SettingKey[];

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
            {FIELD_KEYS.filter((key) => FIELDS[key].section === id).map((key) => (
              <SettingRow key={key} name={key} />
            ))}
            {id === 'notifications' && <WebhookTest />}
            {id === 'connections' && <Consents />}
            {id === 'connections' && <ToolInstances showing={id === shown} />}
            {id === 'extensions' && <Extensions />}
            {id === 'keys' && <KeyBindings focused={first === 'keys'} />}
          </div>
        ))}
        <button className="settings-file" title={path} onClick={() => void openSettingsFile(workbench)}>
          <FileBraces /> Open settings.json
        </button>
      </div>
    </Modal>
  );
}
