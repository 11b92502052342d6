import type { Workbench } from '../workbench';

/** Opens settings.json in the person's editor, which may be a new pane, so the settings page closes first. */
export async function openSettingsFile(workbench: Workbench, line?: number): Promise<void> {
  workbench.set({ dialog: null });
  const { path, problems } = workbench.state.app.settings;
  // An empty update creates a missing file, and a file with problems is not missing.
  if (problems.length === 0 && !(await workbench.ask('settings.update', {}))) return;
  await workbench.ask('editor.open', { path, line });
}
