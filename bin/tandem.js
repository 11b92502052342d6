#!/usr/bin/env node
// The `tandem` command. It runs on plain Node; the app and the services run on Electron, which it finds on demand.
import { existsSync } from 'node:fs';
import { ensureElectron } from '../scripts/electron.js';

const cli = new URL('../out/main/cli.js', import.meta.url);
if (!existsSync(cli)) {
  console.error('Tandem is not built yet. Run `npm run build` in its folder.');
  process.exit(1);
}
Object.assign(globalThis, { findElectron: ensureElectron });
await import(cli.href);
