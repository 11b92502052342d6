import './controls.css';
import { Settings } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SettingKey } from '@shared/settings/schema';
import { CommandButton } from '../../workbench/commands/CommandButton';
import type { Outlets } from '../../workbench/outlets';
import { openSettingsFile } from '../../workbench/settings/open-file';
import { SettingsDialog } from '../../workbench/settings/SettingsDialog';
import type { Feature } from '../../workbench/workbench';
import { FIELDS } from './fields';
import { KeyBindings } from './KeyBindings';
import { SettingRow } from './SettingRow';
import { WebhookTest } from './WebhookTest';

const FIELD_KEYS = Object.keys(FIELDS) as SettingKey[];

function Section({ section, first }: Outlets['settings']): ReactNode {
  return (
    <>
      {FIELD_KEYS.filter((key) => FIELDS[key].section === section).map((key) => (
        <SettingRow key={key} name={key} />
      ))}
      {section === 'notifications' && <WebhookTest />}
      {section === 'keys' && <KeyBindings focused={first === 'keys'} />}
    </>
  );
}

export const settings = {
  commands: {
    'settings.open': (workbench) => workbench.set({ dialog: <SettingsDialog first="appearance" /> }),
    'settings.openFile': (workbench) => openSettingsFile(workbench),
    'extensions.open': (workbench) =>
      workbench.set({ dialog: <SettingsDialog key="extensions" first="extensions" /> }),
    'shortcuts.open': (workbench) => workbench.set({ dialog: <SettingsDialog key="keys" first="keys" /> }),
  },
  outlets: {
    settings: Section,
    sidebarFooter: () => <CommandButton command="settings.open" icon={Settings} />,
  },
} satisfies Feature;
