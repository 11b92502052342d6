// The extensions on disk: those in the build, and the copies in the data folder. Nowhere else is ever read.
// Each install gets a folder of its own, because Node never reads the same module path twice.
import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, RequestError } from '@shared/errors';
import { unless } from '@system/errors';
import { copyFolder } from './copy';
import { MANIFEST, type Package, readPackage } from './manifest';

const namesIn = (folder: string): string[] => unless(['ENOENT', 'ENOTDIR'], () => readdirSync(folder)) ?? [];

export class Library {
  readonly bundled: ReadonlyMap<string, Package>;

  constructor(
    bundledFolder: string,
    private readonly installedFolder: string,
  ) {
    const packages = namesIn(bundledFolder)
      .map((name) => join(bundledFolder, name))
      .filter((folder) => existsSync(join(folder, MANIFEST)))
      .map(readPackage);
    this.bundled = new Map(packages.map((found) => [found.manifest.name, found]));
  }

  /** Every copy in the data folder, with its extension's name. */
  get copies(): { name: string; copy: string }[] {
    return namesIn(this.installedFolder).flatMap((copy) => {
      const name = /^(.+)\.[\da-f]{12}$/.exec(copy)?.[1];
      return name ? [{ name, copy }] : [];
    });
  }

  read(copy: string): Package {
    return readPackage(join(this.installedFolder, copy));
  }

  /** Gives the copy's name. */
  async add({ folder, manifest }: Package): Promise<string> {
    const copy = `${manifest.name}.${randomBytes(6).toString('hex')}`;
    try {
      await copyFolder(folder, join(this.installedFolder, copy));
      // Otherwise some package.json further up would say what kind of module a .js file is.
      writeFileSync(join(this.installedFolder, 'package.json'), '{ "type": "module" }\n');
      if (this.read(copy).manifest.name !== manifest.name)
        throw new RequestError(409, 'The folder changed while it was being copied.');
      return copy;
    } catch (error) {
      this.discard(copy);
      if (error instanceof RequestError) throw error;
      throw new RequestError(409, `The folder could not be copied (${messageOf(error)}).`);
    }
  }

  /** A copy that Windows still holds open is left for `sweep`. */
  discard(copy: string): void {
    unless(['EBUSY', 'EPERM', 'EACCES', 'ENOTDIR', 'EROFS'], () =>
      rmSync(join(this.installedFolder, copy), { recursive: true, force: true }),
    );
  }

  /** Removes the other copies of an extension, such as an interrupted upgrade leaves. */
  sweep(name: string, kept: string | null): void {
    for (const found of this.copies) if (found.name === name && found.copy !== kept) this.discard(found.copy);
  }
}
