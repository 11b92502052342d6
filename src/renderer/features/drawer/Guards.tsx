// The guards that a shell was started with. A changed setting reaches only a fresh shell, and the tooltip says so.
import './guards.css';
import { ShieldAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Guard, ShellState } from '@shared/state';
import { SettingsDialog } from '../../workbench/settings/SettingsDialog';
import { useUi, useWorkbench } from '../../workbench/workbench';

const GUARDS: Record<Guard, { name: string; effect: string }> = {
  publish: { name: 'Publish', effect: 'git refuses to push commits that have a secret in them.' },
  github: { name: 'GitHub', effect: 'gh does not have your GitHub login.' },
};
const ALL = Object.keys(GUARDS) as Guard[];

export function Guards({ shell }: { shell: ShellState }): ReactNode {
  const workbench = useWorkbench();
  const settings = useUi((state) => state.app.settings.values);
  const has = (guard: Guard): boolean => shell.guards.includes(guard);
  const changed = ALL.filter((guard) => settings[`guards.${guard}`] !== has(guard));
  if (shell.exitCode !== null || shell.guards.length + changed.length === 0) return null;

  const names = shell.guards.map((guard) => GUARDS[guard].name).join(' and ') || 'No';
  const label = `${names} ${shell.guards.length === 1 ? 'guard' : 'guards'}`;
  const tooltip = [
    ...shell.guards.map((guard) => `${GUARDS[guard].name} guard: ${GUARDS[guard].effect}`),
    ...changed.map(
      (guard) => `The ${GUARDS[guard].name} guard will be ${has(guard) ? 'off' : 'on'} in a fresh shell.`,
    ),
    'Click for settings.',
  ];
  const lacking = !changed.every(has);
  return (
    <button
      className="guards"
      data-lacking={lacking || undefined}
      aria-label={label}
      title={tooltip.join('\n')}
      onClick={() => workbench.set({ dialog: <SettingsDialog first="agents" /> })}
    >
      {lacking ? <ShieldAlert /> : <ShieldCheck />}
      <span>{label}</span>
    </button>
  );
}
