import { expect, test } from 'vitest';
import { paneNamed } from './naming';

const PANES: any = [
  { block_id: 'abcd1234-1', title: 'bash' },
  { block_id: 'abcd9999-2', title: 'bash' },
  { block_id: 'face0000-3', title: 'Café' },
  { block_id: '00000000-4', title: 'face' },
  { block_id: '11111111-5', title: 'abcd1234' },
];

test.each([
  ['abcd9999-2', 'abcd9999-2'],
  ['abcd9', 'abcd9999-2'],
  ['cafe\u0301 ', 'face0000-3'],
  ['face', '00000000-4'],
  ['abcd1234', 'abcd1234-1'],
])('%j names the pane %s', (name, id) => expect(paneNamed(PANES, name).block_id).toBe(id));

test('a name that fits several panes, or none, is refused with the choices', () => {
  expect(() => paneNamed(PANES, 'bash')).toThrow(
    '2 panes are called "bash", so use an id: abcd1234 "bash", abcd9999 "bash".',
  );
  for (const name of ['', '1', 'Caf'])
    expect(() => paneNamed(PANES, name)).toThrow(/^No pane is called .* face0000 "Café"/);
});
