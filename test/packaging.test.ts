// What can be checked of packaging without making a package. `npm run test:install` uses the Linux ones.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { macSigning } from '../scripts/mac-signing.js';

const ROOT = join(import.meta.dirname, '..');
const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

test('the workflows pass actionlint', () => {
  const files = readdirSync(join(ROOT, '.github/workflows')).map((name) => `.github/workflows/${name}`);
  const { status, stdout, stderr } = spawnSync('actionlint', files, { cwd: ROOT, encoding: 'utf8' });
  expect({ status, said: stdout + stderr }).toEqual({ status: 0, said: '' });
});

test('the macOS app is signed ad hoc, unless a certificate is given', () => {
  expect(macSigning({ CSC_LINK: '' })).toEqual({ identity: '-' });
  expect([macSigning({ CSC_LINK: 'a.p12' }), macSigning({ CSC_NAME: 'A Person' })]).toEqual([{}, {}]);
  expect(read('electron-builder.yml')).not.toMatch(/^ +identity:/m);
});

test("on Windows the app takes the id of its installer's shortcut", () => {
  const id = /^appId: (.+)$/m.exec(read('electron-builder.yml'))![1];
  expect(read('src/main/app/desktop/app.ts')).toContain(`app.setAppUserModelId('${id}')`);
});

test('a checkout on Windows, where git converts line ends, keeps those of the shell scripts', () => {
  const shown = ['-c', 'core.autocrlf=true', 'cat-file', '--filters', ':resources/shell/keeper.sh'];
  expect(spawnSync('git', shown, { cwd: ROOT, encoding: 'utf8' }).stdout).toMatch(/^[^\r]+$/);
});

test.each([
  ['automation.apple-events', 'AppleEvents'],
  ['device.audio-input', 'Microphone'],
  ['device.camera', 'Camera'],
  ['personal-information.addressbook', 'Contacts'],
  ['personal-information.calendars', 'CalendarsFullAccess'],
  ['personal-information.location', 'Location'],
  ['personal-information.photos-library', 'PhotoLibrary'],
])(
  "on macOS a pane's program can ask for %s, which takes an entitlement and a reason",
  (entitlement, usage) => {
    expect(read('resources/package/entitlements.plist')).toMatch(
      new RegExp(`<key>com.apple.security.${entitlement}</key>\\s*<true/>`),
    );
    expect(read('electron-builder.yml')).toMatch(new RegExp(`^    NS${usage}UsageDescription: \\w`, 'm'));
  },
);
