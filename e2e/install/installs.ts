// The ways to install Tandem that need no root, each into a folder outside the checkout.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../support/app';

export interface Install {
  /** The `tandem` command. */
  command: string;
  /** The folder with its package.json. */
  folder: string;
  /** The program and arguments that open its window. */
  window: [string, ...string[]];
}

/** All that an install may use. There is no compiler, make or Python among them. */
const ALLOWED_PROGRAMS = ['node', 'npm', 'git', 'git-upload-pack', 'sh', 'ldd', 'basename', 'sed', 'uname'];
/** What `npm run` adds to the environment, and a user's terminal would not have. */
const FROM_NPM_RUN = /^npm_(package_|lifecycle_|command|execpath|config_(local_|global_)?prefix)/;

const run = (file: string, args: string[], cwd: string, env = process.env) =>
  execFileSync(file, args, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function pathWithNoCompiler(scratch: string): string {
  const folder = join(scratch, 'programs');
  mkdirSync(folder);
  for (const name of ALLOWED_PROGRAMS) {
    const paths = process.env.PATH!.split(delimiter).map((entry) => join(entry, name));
    symlinkSync(
      paths.find((path) => existsSync(path))!,
      join(folder, name),
    );
  }
  return folder;
}

function installGlobally(scratch: string, spec: string): Install {
  const prefix = join(scratch, 'prefix');
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !FROM_NPM_RUN.test(name))),
    PATH: pathWithNoCompiler(scratch),
  };
  run('npm', ['install', '-g', '--prefix', prefix, '--loglevel=error', spec], scratch, env);
  const folder = join(prefix, 'lib/node_modules/tandem');
  const find = `import('./scripts/electron.js').then((found) => console.log(found.ensureElectron()))`;
  return {
    command: join(prefix, 'bin/tandem'),
    folder,
    window: [run('node', ['-e', find], folder).trim(), folder],
  };
}

export const INSTALLS: Record<string, (scratch: string) => Install> = {
  'the packaged app'(scratch) {
    run('npm', ['run', '--silent', 'package', '--', 'dir'], ROOT);
    const built = readdirSync(join(ROOT, 'dist')).find((name) => /^linux.*-unpacked$/.test(name))!;
    const app = join(scratch, 'My Apps');
    run('cp', ['-a', join(ROOT, 'dist', built), app], scratch);
    const command = join(scratch, 'tandem');
    symlinkSync('My Apps/resources/bin/tandem', command);
    return { command, folder: join(app, 'resources/app'), window: [join(app, 'tandem-desktop')] };
  },

  'the tarball'(scratch) {
    run('npm', ['pack', '--loglevel=error', '--pack-destination', scratch], ROOT);
    return installGlobally(
      scratch,
      join(
        scratch,
        readdirSync(scratch).find((name) => name.endsWith('.tgz'))!,
      ),
    );
  },

  // Of the last commit, as any git URL is.
  'a git URL': (scratch) => installGlobally(scratch, `git+${pathToFileURL(ROOT).href}`),
};
