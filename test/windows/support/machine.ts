// Before a run, sets up the Windows machine: a Wine prefix of its own where that is needed, and Tandem installed there
// for a user whose name has a space and letters that no one code page holds.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { TestProject } from 'vitest/node';

export interface Machine {
  /** Where the tests' folders go. */
  drive: string;
  /** The installed product. */
  app: string;
  /** What Tandem runs on, and what its panes run. Under Wine they are one. */
  runtime: string;
  node: string;
  env: Record<string, string | undefined>;
}

declare module 'vitest' {
  interface ProvidedContext {
    machine: Machine;
  }
}

const ROOT = join(import.meta.dirname, '../../..');
const USER = 'tést 用户';
const ON_Z = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

function installProduct(app: string): void {
  mkdirSync(app, { recursive: true });
  cpSync(join(ROOT, 'out'), join(app, 'out'), { recursive: true });
  const script = `
    import { installRuntimePackages, runtimeManifest } from './scripts/setup.js';
    const manifest = runtimeManifest();
    delete manifest.dependencies.electron;
    installRuntimePackages(process.argv[1], manifest);`;
  execFileSync(process.env.TANDEM_TEST_NODE!, ['--input-type=module', '-e', script, app], {
    cwd: ROOT,
    env: { ...process.env, npm_config_os: 'win32' },
    stdio: 'inherit',
  });
}

function wineEnvironment(prefix: string): Machine['env'] {
  const { TANDEM_TEST_WINE_NODE: node, TANDEM_TEST_WINE_PWSH: pwsh, PATH } = process.env;
  return {
    PATH,
    HOME: prefix,
    USER,
    LANG: 'C.UTF-8',
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    // Wine's desktop would keep the pipes of whichever program had started it, and that job would never end.
    WINEDLLOVERRIDES: 'mscoree=b;mshtml=;explorer.exe=;winemenubuilder.exe=',
    // Wine's own powershell.exe does nothing.
    WINEPATH: [pwsh!, node!].map((path) => ON_Z(dirname(path))).join(';'),
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1',
    DOTNET_TC_CallCountingDelayMs: 'FFFFF',
    DOTNET_EnableWriteXorExecute: '0',
  };
}

/** On Windows itself, the tests get a home of their own, and like those under Wine have no git. */
function nativeEnvironment(home: string): Machine['env'] {
  const others = Object.entries(process.env).filter(([name]) => !/^path$/i.test(name));
  const folders = process.env.PATH!.split(';').filter((folder) => !existsSync(join(folder, 'git.exe')));
  return { ...Object.fromEntries(others), Path: folders.join(';'), USERPROFILE: home, HOME: home };
}

export default function setUp(project: TestProject) {
  const top = realpathSync.native(mkdtempSync(join(tmpdir(), 'tandem-windows-')));
  const wine = process.platform !== 'win32';
  const env = {
    ...(wine ? wineEnvironment(top) : nativeEnvironment(join(top, 'users', USER))),
    POWERSHELL_TELEMETRY_OPTOUT: '1',
    POWERSHELL_UPDATECHECK: 'Off',
  };
  const tearDown = () => {
    // This ends only the processes of this prefix.
    if (wine) for (const flag of ['-k', '-w']) spawnSync('wineserver', [flag], { env });
    rmSync(top, { recursive: true, force: true, maxRetries: 5 });
  };
  const drive = wine ? join(top, 'drive_c') : top;
  const app = join(drive, 'users', USER, 'Tandem app');
  try {
    if (wine) {
      // Without mscoree, Wine does not offer to download its own .NET.
      const quiet = { env: { ...env, WINEDLLOVERRIDES: 'mscoree=;mshtml=' }, stdio: 'ignore' } as const;
      execFileSync('wineserver', ['-p'], quiet);
      execFileSync('wine', ['wineboot', '-i'], quiet);
      execFileSync('wine', ['winecfg', '-v', 'win10'], quiet);
      // The image library needs one function that Wine 8 has under an older name.
      const library = join(drive, 'windows/system32/bcryptprimitives.dll');
      const exports = join(import.meta.dirname, '../wine/bcryptprimitives.def');
      execFileSync('ld', ['-m', 'i386pep', '--shared', '-e', '0', '-o', library, exports]);
    }
    installProduct(app);
  } catch (error) {
    tearDown();
    throw error;
  }
  const { TANDEM_TEST_WINE_NODE: inWine, TANDEM_TEST_NODE: node } = process.env;
  project.provide('machine', { drive, app, env, runtime: inWine ?? process.execPath, node: inWine ?? node! });
  return tearDown;
}
