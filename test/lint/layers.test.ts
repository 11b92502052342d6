import { expect, test } from 'vitest';
import { lint } from '../support/lint';

/** The planted files, and for each the lines that the rule must refuse and those that it must let through. */
function check(rule: string, files: Record<string, { refused?: string[]; allowed?: string[] }>) {
  const planted = Object.entries(files).map(([path, { refused = [], allowed = [] }]) => [
    path,
    [...refused, ...allowed],
  ]);
  const found = Object.entries(lint(Object.fromEntries(planted))).filter(([, rules]) =>
    rules.some((name) => name.includes(rule)),
  );
  const wanted = Object.entries(files).flatMap(([path, { refused = [] }]) =>
    refused.map((line) => `${path}: ${line}`),
  );
  return [found.map(([line]) => line).toSorted(), wanted.toSorted()];
}

test('an import that points up is refused, in every form', () => {
  const [found, wanted] = check('no-import-upwards', {
    'src/main/terminal/shells/a.ts': {
      refused: [
        `import '../../machines/ssh/ssh';`,
        `import type { A } from '../../workspace/panes/pane';`,
        `export * from '../../api/http/routes';`,
        `export type B = import('../../app/services').Services;`,
        `await import('@main/agents/setup');`,
        `import '../../../renderer/ui/theme';`,
        `import '@test/support/wait';`,
        `import '../../misc/helpers';`,
      ],
      allowed: [`import '../../storage/notices';`, `import '@system/paths';`, `import '../transport';`],
    },
    'src/renderer/terminal/a.ts': {
      refused: [`import '../workbench/workbench';`, `import '@system/paths';`],
      allowed: [`import '../ui/theme';`, `import '@shared/ids';`],
    },
    'src/cli/a.ts': { refused: [`import '../main/storage/notices';`], allowed: [`import '@system/paths';`] },
    'src/shared/a.ts': { refused: [`import '@system/paths';`] },
  });
  expect(found).toEqual(wanted);
});

test('one feature of the renderer cannot import another', () => {
  const [found, wanted] = check('no-feature-imports', {
    'src/renderer/features/git/a.ts': {
      refused: [`import type { A } from '../files/tree';`, `import '../voice';`],
      allowed: [`import './hunks';`, `import '../../workbench/workbench';`],
    },
    'src/renderer/pages/workspace/a.ts': { allowed: [`import '../../features/git';`] },
  });
  expect(found).toEqual(wanted);
});

test('a cycle between folders is refused, though no two files form one and a file beside them hides it', () => {
  const [found, wanted] = check('no-folder-cycle', {
    'src/main/terminal/screen/a.ts': {
      refused: [`import type { A } from '../output/b';`],
      allowed: [`import '../pty/e';`],
    },
    'src/main/terminal/output/c.ts': { refused: [`import '../bridge';`] },
    'src/main/terminal/bridge.ts': { refused: [`export * from './screen/d';`] },
    'src/main/terminal/pty/e.ts': { allowed: [`import '../transport';`] },
  });
  expect(found).toEqual(wanted);
});

test('only the desktop and the preload import Electron, and no page imports Node', () => {
  const [found, wanted] = check('no-restricted-imports', {
    'src/main/app/a.ts': { refused: [`import 'electron';`], allowed: [`import 'node:fs';`] },
    'src/main/app/desktop/a.ts': { allowed: [`import 'electron';`] },
    'src/renderer/ui/a.ts': { refused: [`import 'electron';`, `import 'node:fs';`] },
  });
  expect(found).toEqual(wanted);
});
