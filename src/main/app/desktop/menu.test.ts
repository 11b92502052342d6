import type { MenuItemConstructorOptions as Item } from 'electron';
import { expect, test } from 'vitest';
import { COMMAND_IDS } from '@shared/commands';
import { bindingsFor } from '@shared/shortcuts';
import { menuTemplate } from './menu';

const menus = menuTemplate(bindingsFor({ keys: {} }, true), true, () => undefined);
const itemsOf = (menu: Item) => ((menu.submenu ?? []) as Item[]).filter(({ type }) => type !== 'separator');
const items = menus.flatMap(itemsOf);

test('a Mac has its usual menus in their usual order, and every command once', () => {
  expect(menus.map(({ role, label }) => role ?? label).join(' ')).toBe(
    'Tandem File Edit View Pane Go windowMenu help',
  );
  expect(
    itemsOf(menus[0]!)
      .map(({ role, id }) => role ?? id)
      .join(' '),
  ).toBe('about settings.open settings.openFile extensions.open services hide hideOthers unhide app.quit');
  expect(items.flatMap(({ id }) => id ?? []).toSorted()).toEqual(COMMAND_IDS.toSorted());
});

test('no command has a key by which a Mac minimises, hides or edits a line', () => {
  const reserved = /^((Alt\+)?Cmd\+[MH]|Ctrl\+Cmd\+F|(Alt|Cmd)\+(Left|Right|Backspace|Delete))$/;
  expect(items.filter(({ accelerator = '' }) => reserved.test(accelerator))).toEqual([]);
  expect(items.find(({ accelerator }) => accelerator === 'Cmd+K')?.id).toBe('terminal.clear');
});
