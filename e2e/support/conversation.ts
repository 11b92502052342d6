// An agent pane, as a person uses it.
import { expect } from '@playwright/test';
import type { App } from './app';

/** Opens one with the launcher, and gives its id. */
export async function openConversation(
  app: App,
  provider: string,
  folder: string,
  prompt = '',
): Promise<string> {
  await app.focusedShell();
  await app.shortcut('I');
  const dialog = app.page.getByRole('dialog');
  await dialog.getByRole('radio', { name: provider }).check();
  await dialog.getByRole('radio', { name: 'Conversation' }).check();
  await dialog.getByLabel('Folder', { exact: true }).fill(folder);
  await dialog.getByLabel('First message').fill(prompt);
  await dialog.getByRole('button', { name: 'Start' }).click();
  await expect(app.page.getByLabel('Message', { exact: true })).toBeFocused();
  return (await app.panes.getAttribute('data-pane'))!;
}

export function conversationOf(app: App, id: string) {
  const pane = app.pane(id);
  const log = pane.getByRole('log', { name: 'Conversation' });
  const composer = pane.getByRole('textbox', { name: 'Message', exact: true });
  return {
    log,
    composer,
    approval: pane.getByRole('region', { name: 'Approval' }),
    card: (text: string, status: string) => log.locator(`[data-status="${status}"]`, { hasText: text }),
    say: async (text: string) => {
      await composer.fill(text);
      await composer.press('Enter');
      await expect(composer).toHaveValue('');
    },
    status: (wanted: string) =>
      expect
        .poll(
          async () => (await app.owner.get('panes')).panes.find(({ block_id }) => block_id === id)?.status,
        )
        .toBe(wanted),
  };
}
