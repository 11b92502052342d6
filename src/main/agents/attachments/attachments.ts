// The attachment store. Each file is kept once, in a folder named by its SHA-256, beside what was made from it.
import { randomUUID } from 'node:crypto';
import { constants, statSync } from 'node:fs';
import { copyFile, mkdir, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { displayName, fileName } from '@shared/attachment-names';
import type { Attachment, AttachmentForm, AttachmentRef } from '@shared/attachments';
import { DECODER_EDITION } from '@shared/decoded';
import { messageOf, RequestError } from '@shared/errors';
import type { PaneId } from '@shared/ids';
import { errorCode, tolerate } from '@system/errors';
import { renameWhenFree } from '@system/rename';
import type { AttachmentRecord, AttachmentStore } from '../../storage/database/attachment-store';
import type { Decoder } from './decoder';
import { checkSize, receive } from './receive';
import { INCOMING, NAMED, PANES, PRIVATE_FOLDER, remove, AttachmentRecords } from './records';
import { Sweeper } from './sweeper';
import { typeOf } from './type';

export interface StoredFile {
  path: string;
  mime: string;
  bytes: number;
}

/** An attachment as an agent can be given it. One that has gone has none of the files. */
export interface Prepared extends Attachment {
  /** An image's send-copy, or else a copy under its own name. */
  path?: string;
  textPath?: string;
  /** What could go inline: an image's send-copy, or a PDF. */
  inline?: StoredFile;
}

const ORIGINAL = 'original';

const sizeOf = (path: string): number | undefined => statSync(path, { throwIfNoEntry: false })?.size;

export class Attachments {
  readonly sweeper: Sweeper;
  readonly #records: AttachmentRecords;

  constructor(
    readonly folder: string,
    private readonly store: AttachmentStore,
    private readonly decoder: Decoder,
  ) {
    this.#records = new AttachmentRecords(folder, store);
    this.sweeper = new Sweeper(this.#records, store, (id) => this.#adopt(id));
  }

  async add(name: string, chunks: AsyncIterable<Uint8Array>, length = 0): Promise<Attachment> {
    checkSize(length);
    const incoming = join(this.folder, INCOMING, randomUUID());
    this.#records.arriving.add(incoming);
    try {
      await mkdir(dirname(incoming), PRIVATE_FOLDER);
      const { id, bytes } = await receive(chunks, incoming);
      await this.#records.inTurn(id, () => this.#keep(id, bytes, incoming));
      return this.describe({ id, name });
    } catch (error) {
      const code = errorCode(error);
      if (code === undefined) throw error;
      if (code === 'ECONNRESET') throw new RequestError(400, 'The body was cut short.');
      throw new RequestError(500, `${displayName(name)} could not be stored (${messageOf(error)}).`);
    } finally {
      await remove(incoming).catch(tolerate(['ENOTDIR']));
      this.#records.arriving.delete(incoming);
    }
  }

  describe(ref: AttachmentRef): Attachment {
    const { id } = ref;
    const name = displayName(ref.name);
    const record = this.#present(id);
    if (!record)
      return { id, name, ...typeOf({ kind: 'file' }, name), note: undefined, bytes: 0, gone: true };
    const { width, height, send, pages, text } = record.decoded;
    return {
      id,
      name,
      ...typeOf(record.decoded, name),
      bytes: record.bytes,
      width,
      height,
      send_width: send?.width,
      send_height: send?.height,
      page_count: pages,
      has_text: text ? true : undefined,
    };
  }

  file(id: string, form: AttachmentForm): StoredFile {
    const record = this.#present(id);
    if (!record) throw new RequestError(404, `There is no attachment ${id}.`);
    const file = this.#form(record, form);
    if (!file) throw new RequestError(404, `That attachment has no ${form} form.`);
    return file;
  }

  /** Keeps these attachments from the sweep for another 30 days. */
  noteUse(refs: readonly AttachmentRef[], pane?: PaneId): void {
    for (const { id } of refs) {
      const record = this.#records.record(id);
      if (record) this.#records.save({ ...record, usedMs: Date.now() });
      if (record && pane) this.store.noteUse(id, pane);
    }
  }

  /** For an agent that lists all that it may read: a folder laid out like the store, with only that pane's files. */
  async folderFor(pane: PaneId): Promise<string> {
    const folder = join(this.folder, PANES, pane);
    await mkdir(folder, PRIVATE_FOLDER);
    return folder;
  }

  /** Copies each file under `root`, where an agent can open it. It never fails: one bad file must not hold up a message. */
  async prepare(refs: readonly AttachmentRef[], root = this.folder): Promise<Prepared[]> {
    this.noteUse(refs);
    const prepared: Prepared[] = [];
    for (const ref of refs) prepared.push(await this.#records.inTurn(ref.id, () => this.#prepare(ref, root)));
    return prepared;
  }

  async close(): Promise<void> {
    this.sweeper.stop();
    this.decoder.close();
    await this.#records.close();
  }

  #present(id: string): AttachmentRecord | undefined {
    const record = this.#records.record(id);
    return record && this.#form(record, 'original') ? record : undefined;
  }

  #form({ id, decoded }: AttachmentRecord, form: AttachmentForm): StoredFile | undefined {
    const { file, mime = '' } =
      {
        original: { file: ORIGINAL, mime: decoded.mime },
        text: { file: decoded.text, mime: 'text/plain; charset=utf-8' },
        thumb: decoded.thumb,
        send: decoded.send,
      }[form] ?? {};
    const path = join(this.folder, id, file ?? '');
    const bytes = file ? sizeOf(path) : undefined;
    return bytes === undefined ? undefined : { path, mime, bytes };
  }

  async #keep(id: string, bytes: number, incoming: string): Promise<void> {
    if (this.#records.closed) throw new RequestError(409, 'Tandem is quitting.');
    const folder = join(this.folder, id);
    const path = join(folder, ORIGINAL);
    const known = this.#present(id);
    const whole =
      known &&
      !known.decoded.unsure &&
      known.decoded.edition === DECODER_EDITION &&
      (['send', 'thumb', 'text'] as const).every((form) => !known.decoded[form] || this.#form(known, form));
    await mkdir(folder, PRIVATE_FOLDER);
    if (!whole) renameWhenFree(incoming, path);
    const decoded = whole ? known.decoded : await this.decoder.decode(path, folder);
    this.#records.save({
      id,
      bytes,
      storedMs: Date.now(),
      usedMs: this.#records.record(id)?.usedMs ?? null,
      decoded: { ...decoded, edition: DECODER_EDITION },
    });
  }

  /** Nothing says when the file was last used, so it counts as sent now. */
  async #adopt(id: string): Promise<boolean> {
    const path = join(this.folder, id, ORIGINAL);
    const bytes = sizeOf(path);
    if (bytes === undefined) return false;
    const decoded = await this.decoder.decode(path, dirname(path));
    this.#records.save({ id, bytes, storedMs: Date.now(), usedMs: Date.now(), decoded });
    return true;
  }

  async #prepare(ref: AttachmentRef, root: string): Promise<Prepared> {
    const attachment = this.describe(ref);
    const record = this.#present(ref.id);
    const original = record && this.#form(record, 'original');
    if (!original) return attachment;
    const [send, text] = [this.#form(record, 'send'), this.#form(record, 'text')];
    const inline = send ?? (attachment.kind === 'pdf' ? original : undefined);
    const under = ({ path }: StoredFile): Promise<string> => copied(path, join(root, ref.id, basename(path)));
    const named = join(root, NAMED, ref.id, fileName(ref.name, process.platform === 'win32'));
    try {
      const path = await (send ? under(send) : copied(original.path, named));
      return { ...attachment, inline, path, textPath: text && (await under(text)) };
    } catch (error) {
      const note = [attachment.note, `no copy could be made (${errorCode(error) ?? messageOf(error)})`]
        .filter(Boolean)
        .join('; ');
      return { ...attachment, inline, note, path: (send ?? original).path, textPath: text?.path };
    }
  }
}

/** Copies and does not link, since an agent may change the file. A copy that has been changed is replaced. */
async function copied(from: string, to: string): Promise<string> {
  const [source, copy] = await Promise.all([stat(from), stat(to).catch(tolerate(['ENOENT']))]);
  if (copy?.size === source.size && Math.abs(copy.mtimeMs - source.mtimeMs) < 1) return to;
  await mkdir(dirname(to), PRIVATE_FOLDER);
  await remove(to);
  await copyFile(from, to, constants.COPYFILE_FICLONE);
  await utimes(to, source.atimeMs / 1000, source.mtimeMs / 1000);
  return to;
}
