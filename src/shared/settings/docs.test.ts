// Keeps the references' tables equal to the code. `npm run docs` rewrites them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND_IDS, COMMANDS } from '../commands';
import { defaultShortcut, shortcutText } from '../shortcuts';
import { expectationOf, shapeOf } from './describe';
import { DEFAULT_SETTINGS, SETTING_KEYS } from './schema';

const DOCS = join(import.meta.dirname, '../../../docs');
const code = (text: string) => (text.includes('`') ? `\`\` ${text} \`\`` : `\`${text}\``);

/** The page, with the table whose first heading is that of `rows` written anew. */
function withTable(path: string, rows: string[][]): string {
  const [head = '', ...body] = rows.map((cells) => `| ${cells.join(' | ')} |\n`);
  const table = [head, `|${'---|'.repeat(rows[0]!.length)}\n`, ...body].join('');
  const old = new RegExp(`^\\| ${rows[0]![0]} .*\\n(\\|.*\\n)*`, 'm');
  const page = readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
  expect(page).toMatch(old);
  return page.replace(old, () => table);
}

test('the settings reference lists every setting as the schema has it', async () => {
  const path = join(DOCS, 'settings.md');
  const rows = SETTING_KEYS.map((key) => [
    code(key),
    shapeOf(key).description ?? '',
    expectationOf(key),
    code(JSON.stringify(DEFAULT_SETTINGS[key]).replaceAll('","', '", "')),
  ]);
  await expect(withTable(path, [['Key', 'Meaning', 'Accepts', 'Default'], ...rows])).toMatchFileSnapshot(
    path,
  );
});

test('the shortcuts reference lists every command with its defaults', async () => {
  const path = join(DOCS, 'shortcuts.md');
  const rows = COMMAND_IDS.map((id) => [
    COMMANDS[id].title.replace('…', ''),
    ...[true, false].map((mac) => {
      const shortcut = defaultShortcut(id, mac);
      return shortcut ? code(shortcutText(shortcut, mac)) : '';
    }),
    code(id),
  ]);
  await expect(
    withTable(path, [['Command', 'macOS', 'Linux and Windows', 'Id'], ...rows]),
  ).toMatchFileSnapshot(path);
});
