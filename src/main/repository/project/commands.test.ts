import { expect, test } from 'vitest';
import { writeScript } from '@test/support/repository/project';
import { scratchFolder } from '@test/support/system/scratch';
import { commandsOf } from './commands';
import { NO_PROJECT } from './read';

test.each([
  ['./scripts/build/setup.sh --quick', 'scripts/build/setup.sh'],
  ['cd scripts && cd build && ./setup.sh', 'scripts/build/setup.sh'],
  ['bash "$PWD"/scripts/build/setup.sh', 'scripts/build/setup.sh'],
  ['sh -c "$(pwd)/scripts/build/setup.sh now"', 'scripts/build/setup.sh'],
  ['"$TANDEM_ROOT"/scripts/build/setup.sh', '$TANDEM_ROOT/scripts/build/setup.sh'],
  ['cd "${TANDEM_ROOT}" && scripts/build/setup.sh', '$TANDEM_ROOT/scripts/build/setup.sh'],
  ['./compiled && node_modules/.bin/tool', undefined],
])('the command %s counts %s as part of it', (setup, script) => {
  const [folder, repository] = [scratchFolder(), scratchFolder()];
  for (const top of [folder, repository]) writeScript(top, 'scripts/build/setup.sh', 'true');
  writeScript(folder, 'compiled', '\0');
  writeScript(folder, 'node_modules/.bin/tool', 'true');
  expect(commandsOf({ ...NO_PROJECT, setup }, folder, repository)[0]!.scripts.at(-1)).toBe(script);
});
