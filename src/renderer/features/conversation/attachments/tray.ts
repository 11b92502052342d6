// The attachments of a message that is being written, in the order in which they were added.
import { sum } from 'es-toolkit';
import { createStore } from 'zustand/vanilla';
import { displayName } from '@shared/attachment-names';
import { type Attachment, type AttachmentRef, MESSAGE_FILE_BYTES, MESSAGE_FILES } from '@shared/attachments';
import type { DiskFile, FoundFiles, Room } from '@shared/bridge';
import { messageOf } from '@shared/errors';
import type { Client } from '../../../client/client';
import type { Incoming } from '../../../client/incoming-files';
import { describedTile, restoredTile, type Tile } from '../../../transcript/attachments/tile';
import { listed, refusalText, skippedText } from '../../../transcript/attachments/wording';

/** Enough that a large file does not hold up the small ones behind it. */
const UPLOADS_AT_ONCE = 3;

export type TrayClient = Pick<Client, 'call' | 'desktop' | 'upload'>;

export interface TrayState {
  tiles: readonly Tile[];
  /** Why the last files were refused. */
  refusal?: string;
  /** What was left out of a folder. */
  skipped: readonly string[];
  /** The names of the files that were there already. */
  repeated: readonly string[];
  /** A message is waiting for the uploads. */
  holding: boolean;
}

const NO_NOTICES = { refusal: undefined, skipped: [], repeated: [] };

/** A file that is attached again takes the number of its abandoned tile. The rest go at the end. */
function joined(tiles: readonly Tile[], added: readonly Tile[]): Tile[] {
  const all = [...tiles];
  for (const tile of added) {
    const place = all.findIndex(({ abandoned, name }) => abandoned && name === tile.name);
    all[place < 0 ? all.length : place] = tile;
  }
  return all;
}

export class Tray {
  readonly store = createStore<TrayState>(() => ({ tiles: [], holding: false, ...NO_NOTICES }));
  /** What the tiles that are not stored yet come from, by key. */
  readonly #sources = new Map<number, File | DiskFile>();
  readonly #uploads = new Map<number, AbortController>();
  #lastKey = 0;
  /** Additions take turns, so that a slow folder keeps its place. */
  #adding: Promise<void> | undefined;
  #release: ((finished: boolean) => void) | undefined;

  constructor(private readonly client: TrayClient) {}

  get tiles(): readonly Tile[] {
    return this.store.getState().tiles;
  }

  get holding(): boolean {
    return this.store.getState().holding;
  }

  get busy(): boolean {
    return this.#adding !== undefined || this.tiles.some(({ state }) => state === 'uploading');
  }

  /** Adds all the files, or none if they do not fit in one message. */
  add(files: readonly Incoming[]): Promise<void> {
    if (files.length === 0) return Promise.resolve();
    this.dismiss();
    const adding: Promise<void> = Promise.resolve(this.#adding)
      .then(() => this.#admit(files))
      .catch((error: unknown) => {
        this.store.setState({ refusal: messageOf(error) });
        this.release();
      })
      .then(() => {
        if (this.#adding === adding) this.#adding = undefined;
        this.#advance();
      });
    return (this.#adding = adding);
  }

  /** Puts back the attachments of a saved draft or a withdrawn message, and finds out which are no longer stored. */
  async restore(refs: readonly AttachmentRef[]): Promise<void> {
    const tiles = refs
      .map((ref) => restoredTile(++this.#lastKey, ref))
      .filter((tile) => !this.tiles.some(({ id, name }) => id === tile.id && name === tile.name));
    if (tiles.length === 0) return;
    this.store.setState({ tiles: [...this.tiles, ...tiles] });
    const { attachments } = await this.client.call('attachments.describe', { attachments: [...refs] });
    for (const attachment of attachments) this.#describe(attachment);
  }

  retry(key: number): void {
    this.#change(key, { state: 'uploading', stored: undefined, failure: undefined });
    this.#advance();
  }

  /** Removes tiles, and calls off any message that was waiting for the uploads. */
  remove(keys: readonly number[]): void {
    this.release();
    this.clear(keys);
  }

  clear(keys: readonly number[]): void {
    for (const key of keys) {
      this.#uploads.get(key)?.abort();
      this.#sources.delete(key);
    }
    this.store.setState({ tiles: this.tiles.filter(({ key }) => !keys.includes(key)), ...NO_NOTICES });
    this.#advance();
  }

  /** Its pane has closed, so nothing more is uploaded or sent. */
  close(): void {
    this.release();
    this.#sources.clear();
    for (const upload of this.#uploads.values()) upload.abort();
  }

  dismiss(): void {
    this.store.setState(NO_NOTICES);
  }

  /** Waits for the uploads to end. Gives false if `release`, or another `hold`, calls the wait off first. */
  hold(): Promise<boolean> {
    this.release();
    return new Promise((resolve) => {
      this.#release = resolve;
      this.store.setState({ holding: true });
      this.#advance();
    });
  }

  release(finished = false): void {
    this.#release?.(finished);
    this.#release = undefined;
    this.store.setState({ holding: false });
  }

  #room(besides: readonly { size: number }[] = []): Room {
    const sizes = [...this.tiles.map(({ bytes = 0 }) => bytes), ...besides.map(({ size }) => size)];
    return { files: MESSAGE_FILES - sizes.length, bytes: MESSAGE_FILE_BYTES - sum(sizes) };
  }

  async #admit(files: readonly Incoming[]): Promise<void> {
    const sources: (File | DiskFile)[] = [];
    let skipped: FoundFiles['skipped'] = [];
    for (const file of files) {
      if (file instanceof File) sources.push(file);
      else {
        const room = this.#room(sources);
        const found = await (typeof file === 'string'
          ? this.client.desktop('findFiles', file, room)
          : file.find(room));
        sources.push(...found.files);
        skipped = skipped.concat(found.skipped);
      }
      const over = (['files', 'bytes'] as const).find((limit) => this.#room(sources)[limit] < 0);
      if (over) throw new Error(refusalText(over, this.#room()));
    }
    const tiles = sources.map((source): Tile => {
      this.#sources.set(++this.#lastKey, source);
      return { key: this.#lastKey, name: displayName(source.name), bytes: source.size, state: 'uploading' };
    });
    this.store.setState((state) => ({
      tiles: joined(state.tiles, tiles),
      skipped: [...state.skipped, ...skippedText(skipped)],
    }));
    const names = files.map((file) => (typeof file === 'string' ? file : file.name));
    if (tiles.length === 0) throw new Error(`There are no files to attach in ${listed(names)}.`);
  }

  #advance(): void {
    for (const { key, state } of this.tiles) {
      if (this.#uploads.size >= UPLOADS_AT_ONCE) break;
      const source = this.#sources.get(key);
      if (source && state === 'uploading' && !this.#uploads.has(key)) void this.#upload(key, source);
    }
    if (this.#release && !this.busy) this.release(true);
  }

  async #upload(key: number, source: File | DiskFile): Promise<void> {
    const upload = new AbortController();
    this.#uploads.set(key, upload);
    this.#change(key, { stored: 0 });
    try {
      const progress = (stored: number): void => this.#change(key, { stored });
      const attachment = await this.client.upload(source, progress, upload.signal);
      this.#sources.delete(key);
      this.#change(key, { id: attachment.id, name: attachment.name });
      this.#describe(attachment);
    } catch (error) {
      this.#change(key, { state: 'failed', failure: messageOf(error) });
    }
    this.#uploads.delete(key);
    this.#advance();
  }

  /** The first tile of that file and name takes the description, and any other is a repeat. */
  #describe(attachment: Attachment): void {
    const [first, ...repeats] = this.tiles.filter(
      ({ id, name }) => id === attachment.id && name === attachment.name,
    );
    if (!first) return;
    this.store.setState(({ tiles, repeated }) => ({
      tiles: tiles
        .filter((tile) => !repeats.includes(tile))
        .map((tile) => (tile === first ? describedTile(tile.key, attachment) : tile)),
      repeated: [...new Set([...repeated, ...repeats.map(({ name }) => name)])],
    }));
  }

  #change(key: number, changes: Partial<Tile>): void {
    this.store.setState({
      tiles: this.tiles.map((tile) => (tile.key === key ? { ...tile, ...changes } : tile)),
    });
  }
}
