import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { type BindableId, type CommandId, COMMANDS } from '@shared/commands';
import type { PaneState } from '@shared/state';
import { isClosing, onFirstClick } from '../../ui/first-click';
import { useWorkbench } from '../workbench';
import { useShortcutLabel } from './bindings';

interface Props {
  command: CommandId;
  pane?: PaneState;
  /** With no children, the button is this icon alone, named after its command. */
  icon?: LucideIcon;
  className?: string;
  children?: ReactNode;
}

export function CommandButton({ command, pane, icon: Icon, className, children }: Props): ReactNode {
  const workbench = useWorkbench();
  const shortcut = useShortcutLabel(command);
  const title = COMMANDS[command].title.replace('…', '');
  const run = (): void => workbench.run(command, pane);
  return (
    <button
      className={className ?? (children ? 'button' : 'icon-button')}
      aria-label={children ? undefined : title}
      title={shortcut ? `${title} (${shortcut})` : title}
      // A click leaves the keyboard in the terminal.
      onMouseDown={(event) => event.preventDefault()}
      onClick={isClosing(command) ? onFirstClick(run) : run}
    >
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function Shortcut({ command }: { command: BindableId }): ReactNode {
  const label = useShortcutLabel(command);
  return label && <kbd>{label}</kbd>;
}
