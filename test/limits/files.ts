// Limits on files, diffs and extensions.
import { execFileSync } from 'node:child_process';
import { linkSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { copyFolder } from '@main/api/extensions/copy';
import { MANIFEST, readPackage } from '@main/api/extensions/manifest';
import { listFolder, previewFile } from '@main/repository/files/browse';
import { parseJsonc } from '@shared/jsonc/syntax';
import { readBytes } from '@system/read-bytes';
import { extensionFolder, install, route } from '../support/extensions/folder';
import { git, makeRepository, write } from '../support/repository/repository';
import { scratchFolder } from '../support/system/scratch';
import { startTandem } from '../support/tandem';
import { answered, filling, outcomeOf, type Probes } from './probe';

export function fileOf(bytes: number, folder = scratchFolder(), name = 'file'): string {
  write(folder, name, '');
  truncateSync(join(folder, name), bytes);
  return join(folder, name);
}

/** Fills a folder with empty files, and then asks `check`. */
export function crowding(folder: string, check: () => Promise<boolean | number>) {
  const empty = fileOf(0);
  return filling((index) => (linkSync(empty, join(folder, `file${index}`)), true), { check });
}

async function repository() {
  const { owner } = await startTandem();
  const top = makeRepository(scratchFolder());
  const base = git(top, 'rev-parse', 'HEAD');
  const diff = (text: string) => {
    write(top, 'src/app.js', text);
    return owner.post('git/diff', { top, base, name: 'src/app.js' });
  };
  return { owner, top, diff };
}

const tool = (name: string, run: string) =>
  `tandem.addTool({ name: ${name}, description: 'A tool', input: { type: 'object' }, run: ${run} });`;

/** Whether an extension stays on after running `statement` `amount` times. */
async function adding(statement: string, complaint: RegExp) {
  const tandem = await startTandem();
  for (const { name } of tandem.services.extensions.all)
    await tandem.owner.patch(`extensions/${name}`, { enabled: false });
  return (amount: number) =>
    outcomeOf(
      () => install(tandem, `for (let index = 0; index < ${amount}; index++) ${statement}`),
      complaint,
    );
}

export const FILES: Probes = {
  '`settings.json`': () => (amount) => outcomeOf(() => readBytes(fileOf(amount)), /larger than/),
  'Levels of nesting in it, or in `tandem.json`': () => (amount) =>
    !parseJsonc(`${'{"a":'.repeat(amount)}1${'}'.repeat(amount)}`).fault?.message.includes('too deeply'),
  'Entries listed in a folder'() {
    const folder = scratchFolder();
    return crowding(folder, async () => !(await listFolder(folder)).cut);
  },
  "A file's preview": () => async (amount) => {
    const folder = scratchFolder();
    write(folder, 'file', 'x'.repeat(amount));
    return !(await previewFile(join(folder, 'file'))).cut;
  },
  async 'Changed files listed'() {
    const { owner, top } = await repository();
    return crowding(top, async () => (await owner.post('git/changes', { directory: top })).more_files === 0);
  },
  async "A branch's commits listed"() {
    const { owner, top } = await repository();
    const commit = 'commit refs/heads/topic\ncommitter Test <test@example.com> 0 +0000\ndata 0\n';
    git(top, 'switch', '--create', 'topic');
    return async (amount) => {
      const input = `${commit}from refs/heads/main\n${commit.repeat(amount - 1)}`;
      execFileSync('git', ['fast-import', '--quiet', '--force'], { cwd: top, input });
      return (await owner.post('git/changes', { directory: top })).commits.length === amount;
    };
  },
  async 'A changed file that gets a diff'() {
    const { diff } = await repository();
    return async (amount) => (await diff('x'.repeat(amount))).kind !== 'huge';
  },
  async 'Lines of a diff'() {
    const { diff } = await repository();
    // The hunk's header and the line that was there are two of them.
    return async (amount) => !(await diff('x\n'.repeat(amount - 2))).cut;
  },

  async 'Extensions, with the bundled ones'() {
    const { services } = await startTandem();
    const folder = (index: number) =>
      extensionFolder('', { name: `notes${index}`, server: undefined, client: 'server.js' });
    return filling((index) => outcomeOf(() => services.extensions.install(folder(index))), {
      from: services.extensions.all.length,
    });
  },
  "An extension's folder": () => (amount) =>
    outcomeOf(() => copyFolder(join(fileOf(amount), '..'), scratchFolder())),
  'Files and folders in it'() {
    const folder = scratchFolder();
    return crowding(folder, () => outcomeOf(() => copyFolder(folder, scratchFolder())));
  },
  'Its manifest': () => (amount) => {
    const folder = extensionFolder('');
    write(folder, MANIFEST, readFileSync(join(folder, MANIFEST), 'utf8').padEnd(amount));
    return outcomeOf(() => readPackage(folder));
  },
  'Its client script, or its styles': () => (amount) => {
    const folder = extensionFolder('', { client: 'client.js' });
    fileOf(amount, folder, 'client.js');
    return outcomeOf(() => readPackage(folder));
  },
  'Routes, tools, shells and the like that it holds': () =>
    adding("tandem.addRoute({ method: 'GET', path: '/' + index, handle: () => 1 });", /added over/),
  'Tools of all extensions': () => adding(tool("'tool' + index", "() => ''"), /already \d+ tools/),
  async "Characters in a tool's answer"() {
    const tandem = await startTandem();
    await install(tandem, tool("'long'", "({ length }) => 'x'.repeat(length)"));
    const agent = tandem.agent(await tandem.openPane({ view: 'agent' }));
    return async (length) => (await agent.post('agent-tools/long', { input: { length } })).text.endsWith('x');
  },
  async "Characters in a route's answer"() {
    const tandem = await startTandem();
    // Its quotes are two of them.
    await install(tandem, route('/long', "'x'.repeat(request.body.length - 2)", { method: 'POST' }));
    return async (length) => answered(await tandem.owner.send('POST', '/api/x/notes/long', { length }));
  },
};
