import { spawnSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { commonKeys, githubToken, privateKey } from '@test/support/guards/keys';
import { startTandem } from '@test/support/tandem';

const SOURCE = resolve(import.meta.dirname, '../../..');
const built = mkdtempSync(join(tmpdir(), 'tandem-cli-'));

// The hook runs the `tandem` command, which exists only as a bundle.
beforeAll(async () => {
  await build({
    configFile: false,
    logLevel: 'error',
    resolve: { alias: { '@shared': join(SOURCE, 'shared'), '@system': join(SOURCE, 'system') } },
    ssr: { noExternal: true, resolve: { mainFields: ['module', 'main'] } },
    build: {
      ssr: true,
      outDir: join(built, 'main'),
      rolldownOptions: { input: { cli: join(SOURCE, '../test/support/guards/entry.ts') } },
    },
  });
  writeFileSync(join(built, 'package.json'), '{"type":"module"}');
});
afterAll(() => rmSync(built, { recursive: true }));

/** A repository with one commit and an empty bare remote, and a way to run scripts in it under the guard. */
async function openRepository() {
  const tandem = await startTandem();
  rmSync(tandem.options.build, { recursive: true });
  symlinkSync(built, tandem.options.build);
  const pane = await tandem.openPane({ view: 'agent' });
  const env = await tandem.services.shellSetup.guardedEnvironment(pane);
  const work = join(tandem.home, 'work');
  const write = (name: string, content: string | Buffer) => {
    mkdirSync(dirname(join(work, name)), { recursive: true });
    writeFileSync(join(work, name), content, { mode: 0o755 });
  };
  const attempt = (script: string) =>
    spawnSync('sh', ['-ec', `exec 2>&1; save() { git add -A; git commit -qm "\${1-work}"; }; ${script}`], {
      cwd: work,
      env: { ...env, NODE_COMPILE_CACHE: join(built, 'cache') },
      encoding: 'utf8',
    });
  const run = (script: string) => {
    const { status, stdout } = attempt(script);
    if (status !== 0) throw new Error(`${script} failed: ${stdout}`);
    return stdout.trim();
  };
  /** Where the guard found secrets in a push that it refused. */
  const refused = (args: string) => {
    const { status, stdout } = attempt(`git push ${args}`);
    expect(status, stdout).toBe(1);
    return [...stdout.matchAll(/^ {2}\w{10} {2}(.+?) {2}/gm)].map(([, place]) => place!);
  };
  write('../.gitconfig', '[user]\nname = A\nemail = a@example.com\n[init]\ndefaultBranch = main\n');
  write('readme', 'hello\n');
  run('git init -q --bare ../remote.git; git init -q; git remote add origin ../remote.git; save');
  return { tandem, work, write, attempt, run, refused };
}

test('the common keys are refused by commit, file and line, unprinted, until the person allows them', async () => {
  const { write, attempt, run } = await openRepository();
  const keys = commonKeys();
  for (const [name, key] of Object.entries(keys)) write(name, `first\n${key}\n`);
  write(
    'harmless',
    `AKIAIOSFODNN7${'EXAMPLE'}\nghp_${'x'.repeat(36)}\npostgres://user:password@localhost/db\n`,
  );
  const commit = run('save; git rev-parse --short=10 HEAD');
  const { stdout } = attempt('git push origin main');
  for (const [name, key] of Object.entries(keys)) {
    expect(stdout).toContain(`${commit}  ${name}:2  `);
    expect(stdout).not.toContain(key.match(/[\w+/]{20,}/g)!.at(-1));
  }
  expect(stdout).not.toContain('harmless:');
  expect(run('git ls-remote origin')).toBe('');

  for (const [, id] of stdout.matchAll(/\(ID (\w+)\)/g)) run(`git config --add tandem.allowSecret ${id}`);
  run('git push origin main');
});

test('secrets are found wherever a push would carry them, whatever the config says of diffs', async () => {
  const { write, run, refused } = await openRepository();
  run('git config diff.external false; git config color.ui always; git config log.showRoot false');
  write('.gitattributes', '* -diff\n');
  write('gone', githubToken());
  run(`save; rm gone; save 'Subject\n\n${githubToken()}'`);
  write(':odd "é"\nname', githubToken());
  write('binary', Buffer.from(`\0\xff\0${githubToken()}\0`, 'latin1'));
  write('huge', `${'a line\n'.repeat(400_000)}${githubToken()}`);
  write('utf16', Buffer.from(`\ufeffone\n${githubToken()}`, 'utf16le'));
  run(
    'save; git checkout -qb side HEAD~; touch side; save; git checkout -q main; git merge -q --no-commit side',
  );
  write('merged', githubToken());
  run(`save; git tag -a v1 -m ${githubToken()}; git replace HEAD side`);
  run(`git tag file $(echo ${githubToken()} | git hash-object -w --stdin)`);
  expect(refused('origin main v1 file').toSorted()).toEqual([
    '(a tagged file):1',
    ':odd "é"?name:1',
    'binary:1',
    'gone:1',
    'huge:400001',
    'merged:1',
    'message, line 1',
    'message, line 3',
    'utf16:2',
  ]);
});

test('only what the remote lacks is scanned', async () => {
  const { write, run, refused } = await openRepository();
  write('old', `${githubToken()}\n${'more\n'.repeat(20)}`);
  write('key', privateKey());
  run('save; command -p git push -q --no-verify origin main');
  run('git mv old moved; echo edit >> moved; save; git push origin main:topic; git push origin :topic');
  // The remote moves on to a commit that is unknown here.
  run(
    'git clone -q ../remote.git ../other; cd ../other; touch new; save; command -p git push -q --no-verify',
  );
  write('key', privateKey());
  run('save');
  expect(refused('--force origin main')).toEqual(['key:1']);
  run('git reset -q --hard HEAD~; git push --force origin main');

  run('git init -q --bare ../public.git; git remote set-url origin ../public.git');
  expect(refused('origin main')).toEqual(['key:1', 'old:1']);
});

test('a push that cannot be scanned is refused', async () => {
  const { tandem, attempt, run } = await openRepository();
  run('rm -f .git/objects/$(git rev-parse HEAD:readme | sed "s|..|&/|")');
  expect(attempt('git push origin main').stdout).toMatch(/could not scan this push.*is missing/);
  rmSync(join(tandem.dataFolder, 'bin/tandem'));
  expect(attempt('git push origin main').stdout).toContain('could not scan this push');
});

test('a push is scanned even when a later entry in the environment turns hooks off', async () => {
  const { write, attempt, run } = await openRepository();
  write('key', githubToken());
  run('save');
  const hooksOff = 'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=';
  expect(attempt(`${hooksOff} git push origin main`).stdout).toContain('refused this push');
  run(`${hooksOff} git push origin HEAD~:refs/heads/main`);
});

test("the ways of skipping a repository's hooks skip those, and not the scan", async () => {
  const { write, attempt, run } = await openRepository();
  write('key', githubToken());
  run('save');
  write('.git/hooks/pre-push', '#!/bin/sh\nexit 1\n');
  for (const push of ['push --no-verify', '-C . -c core.hooksPath=/dev/null push']) {
    expect(attempt(`git ${push} origin main`).stdout).toContain('refused this push');
    run(`git ${push} origin HEAD~:refs/heads/main`);
  }
});

test('an alias skips the scan no more than the push that it stands for', async () => {
  const { write, attempt, run } = await openRepository();
  write('key', githubToken());
  run('save');
  write('.git/hooks/pre-push', '#!/bin/sh\nexit 1\n');
  const aliases = {
    p: 'push',
    quick: 'p "--no-verify"',
    ship: '!f() { git quick "$@"; }; f',
    last: 'log -1 --format="%s, \\"quoted\\""',
    loop: 'loop',
    commit: 'push',
  };
  for (const [name, words] of Object.entries(aliases)) run(`git config alias.${name} '${words}'`);
  for (const push of ['git p --no-verify', 'cd /; git -C ~/work ship'])
    expect(attempt(`${push} origin main`).stdout).toContain('refused this push');
  run('git ship origin HEAD~:refs/heads/main');
  expect(run('git commit -q --allow-empty -m more; git last')).toBe('more, "quoted"');
  expect(attempt('git loop').stdout).toMatch(/recursive alias|alias loop/);
});

test('a rebase runs without the guard unless it could push', async () => {
  const { write, attempt, run } = await openRepository();
  write('key', githubToken());
  run('save');
  expect(run('GIT_TRACE=1 git rebase -f HEAD~')).not.toContain('git-hooks');
  expect(attempt("git rebase -x 'git push origin HEAD:refs/heads/main' HEAD~").stdout).toContain(
    'refused this push',
  );
  write('.git/hooks/post-rewrite', '#!/bin/sh\ngit push origin HEAD:refs/heads/main\n');
  expect(run('git rebase --abort; git rebase -f HEAD~')).toContain('refused this push');
});

test("the repository's own hooks run as they would without the guard", async () => {
  const { tandem, write, attempt, run } = await openRepository();
  const log = join(tandem.home, 'log');
  const hook = (path: string, code = 0) =>
    write(path, `#!/bin/sh\n{ echo "${path} $*"; cat; } >> ~/log\nexit ${code}\n`);
  const logged = (script: string) => {
    writeFileSync(log, '');
    return { status: attempt(script).status, log: readFileSync(log, 'utf8') };
  };
  const commit = 'git commit -q --allow-empty -m more';
  hook('.git/hooks/pre-push', 1);
  hook('.git/hooks/reference-transaction');
  const head = run('git rev-parse HEAD');
  expect(logged('git push origin main')).toEqual({
    status: 1,
    log: `.git/hooks/pre-push origin ../remote.git\nrefs/heads/main ${head} refs/heads/main ${'0'.repeat(40)}\n`,
  });
  run('git worktree add -q ../tree');
  expect(logged(`cd ../tree; ${commit}`).log).toContain(`reference-transaction committed\n${head} `);

  run('git -c protocol.file.allow=always submodule -q add ~/tree part');
  hook('.git/modules/part/hooks/pre-commit', 1);
  expect(logged(`cd part; ${commit}`)).toEqual({ status: 1, log: '.git/modules/part/hooks/pre-commit \n' });

  hook('../global/pre-commit');
  expect(logged(`git config --global core.hooksPath '~/global'; ${commit}`).log).toBe(
    '../global/pre-commit \n',
  );
  hook('.husky/commit-msg');
  expect(logged(`git config core.hooksPath .husky; cd .husky; ${commit}`).log).toBe(
    '.husky/commit-msg .git/COMMIT_EDITMSG\n',
  );

  // The receiving end keeps its hooks, and still updates its files.
  run('git clone -q . ../live; git -C ../live config receive.denyCurrentBranch updateInstead');
  hook('../global/post-update');
  expect(logged('touch fresh; save; git push ../live main').log).toContain('post-update refs/heads/main');
  run('test -e ../live/fresh');
});

test("tools that install hooks are told the repository's folder, and the guard's is repaired", async () => {
  const { tandem, write, attempt, run } = await openRepository();
  expect(run('git -C . rev-parse --git-path hooks')).toBe('.git/hooks');
  expect(attempt('git config core.hooksPath').status).toBe(1);
  write('.git/hooks/post-commit', '#!/bin/sh\ngit rev-parse --git-path hooks\ngit push origin main\n');
  write('key', githubToken());
  expect(run('save')).toMatch(/^\.git\/hooks\n.*refused this push/);

  const hooks = join(tandem.dataFolder, 'guards/git-hooks');
  const before = [readdirSync(hooks), readFileSync(join(hooks, 'pre-push'), 'utf8')];
  run('cd "$TANDEM_GUARD_PATH/../git-hooks"; mv -f pre-push pre-push.old; echo true > pre-push');
  await tandem.openShared();
  expect([readdirSync(hooks), readFileSync(join(hooks, 'pre-push'), 'utf8')]).toEqual(before);
});
