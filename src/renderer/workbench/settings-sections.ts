// The sections of the settings page, in order. Features fill them through the `settings` outlet.
import {
  Bell,
  Bot,
  FileCode,
  Keyboard,
  LifeBuoy,
  type LucideIcon,
  Mic,
  Network,
  Palette,
  Puzzle,
  MonitorSmartphone,
  SquareChevronRight,
  SquareTerminal,
} from 'lucide-react';

export const SECTIONS = {
  appearance: { title: 'Appearance', Icon: Palette },
  terminal: { title: 'Terminal', Icon: SquareTerminal },
  shell: { title: 'Shell', Icon: SquareChevronRight },
  agents: { title: 'Agents', Icon: Bot },
  notifications: { title: 'Notifications', Icon: Bell },
  voice: { title: 'Voice', Icon: Mic },
  editor: { title: 'Editor', Icon: FileCode },
  spared: { title: 'Spared programs', Icon: LifeBuoy },
  connections: { title: 'Connections', Icon: Network },
  phones: { title: 'Devices', Icon: MonitorSmartphone },
  extensions: { title: 'Extensions', Icon: Puzzle },
  keys: { title: 'Key bindings', Icon: Keyboard },
} satisfies Record<string, { title: string; Icon: LucideIcon }>;

export type SectionId = keyof typeof SECTIONS;
