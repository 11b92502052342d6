import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { currentSystem } from '@system/system';
import { scratchFolder } from '@test/support/system/scratch';
import { prepareLinkedHome, settleLinkedHome } from './linked-home';

test("signing out in the linked home signs out of the user's own, and losing that home does not", () => {
  const [system, own, linked] = [currentSystem(), scratchFolder(), scratchFolder()];
  const login = (home: string) => join(home, '.gemini/oauth_creds.json');
  mkdirSync(join(own, '.gemini'));
  writeFileSync(login(own), 'login');
  prepareLinkedHome(system, own, linked, {});
  rmSync(join(linked, '.gemini'), { recursive: true });
  prepareLinkedHome(system, own, linked, {});
  expect([own, linked].map(login).map(existsSync)).toEqual([true, true]);

  rmSync(login(linked));
  settleLinkedHome(system, own, linked);
  expect([own, linked].map(login).map(existsSync)).toEqual([false, false]);
  writeFileSync(login(own), 'another');
  settleLinkedHome(system, own, linked);
  expect([own, linked].map(login).map(existsSync)).toEqual([true, true]);
});
