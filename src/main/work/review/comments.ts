// The person's comments on a checkout's files. Each keeps the text that it was written on, and is placed by comparing
// that with the file as it is, so one that went out of date comes back if its lines do.
import { hash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, join, relative, resolve, sep } from 'node:path';
import { sortBy } from 'es-toolkit';
import type { ParsedInput } from '@shared/api';
import { type Change, type Comment, COMMENT_LINES } from '@shared/api/review';
import { RequestError } from '@shared/errors';
import { counted } from '@shared/wording';
import { unlessRefused } from '@system/errors';
import { isWithin } from '@system/paths';
import { bytesToText } from '@system/text';
import { DIFFED_BYTES } from '../../repository/git/diff';
import { contentOf } from '../../repository/review/content';
import { followLines, linesOf } from '../../repository/review/follow';
import { realPath } from '../../repository/worktrees/folders';
import type { WorktreeRecords } from '../../repository/worktrees/records';
import type { Common } from '../../storage/common';
import type { CommentRecord } from '../../storage/database/review-store';
import type { Pane } from '../../workspace/panes/pane';
import type { Checkouts } from './checkouts';
import type { Recipients, Sender } from './recipient';

export interface CommentsOptions extends Common<'store'> {
  worktreeRecords: WorktreeRecords;
  checkouts: Checkouts;
  recipients: Recipients;
}

/** In one checkout. Each keeps a copy of its file. Past this, the oldest that has been sent or resolved goes. */
export const COMMENTS_KEPT = 200;
/** The agent can read the rest in the file. */
const QUOTED_LINES = 20;
const QUOTED_LINE_CHARS = 300;
/** So many new files are read in search of one that was renamed. */
const TRIED_HEIRS = 20;

/** Nothing for what is not text, is too large to compare, or is outside the checkout. */
function textOf(top: string, file: string): string | undefined {
  const path = realPath(join(top, file));
  const stats = isWithin(top, path) ? unlessRefused(() => statSync(path)) : undefined;
  return stats?.isFile() && stats.size <= DIFFED_BYTES
    ? unlessRefused(() => bytesToText(readFileSync(path))?.text)
    : undefined;
}

function worded({ file, line, end_line, removed, quote, text }: Comment): string {
  const shown = quote.slice(0, QUOTED_LINES).map((quoted) => quoted.slice(0, QUOTED_LINE_CHARS));
  const code = [...shown, ...(quote.length > shown.length ? ['…'] : [])].join('\n');
  const fence = '`'.repeat(Math.max(2, ...(code.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  const place = `${file}:${line}${end_line > line ? `-${end_line}` : ''}${removed ? ' (removed; these are the old line numbers)' : ''}`;
  return `${place}\n${fence}\n${code}\n${fence}\n${text}`;
}

export class Comments {
  readonly #loaded = new Map<string, CommentRecord[]>();
  /** Where each was last found, and in which state of its file. */
  readonly #places = new WeakMap<
    CommentRecord,
    { stamp: string; quote: string[]; lines: [number, number] | undefined }
  >();
  readonly #sending = new Map<string, Promise<number>>();

  constructor(private readonly options: CommentsOptions) {
    options.worktreeRecords.deleted.on(({ path }) => this.#loaded.delete(path));
  }

  list(top: string): Comment[] {
    return this.#of(top).map((record) => this.#summary(record));
  }

  async add(top: string, input: Omit<ParsedInput<'comments.add'>, 'id'>): Promise<Comment> {
    const {
      line,
      end_line: endLine = line,
      text,
      version,
      removed = false,
      comment: id = randomUUID(),
    } = input;
    const path = resolve(top, input.file);
    const file = relative(top, isWithin(top, path) ? path : realPath(path)).replaceAll(sep, '/');
    if (!isWithin(top, join(top, file)))
      throw new RequestError(400, `file: "${input.file}" is not in ${top}.`);
    const snapshots = await this.options.checkouts.snapshotsOf(top);
    const content = version ? await contentOf(snapshots, file, version) : undefined;
    const basis = content ? (content.kind === 'text' ? content.text : undefined) : textOf(top, file);
    if (basis === undefined)
      throw new RequestError(400, `file: "${file}" is not a text file of up to 1 MiB in ${top}.`);
    // A comment quotes its lines, and a phone must not read an ignored file by that.
    const hidden =
      !version &&
      (/(^|\/)\.git(\/|$)/i.test(file) ||
        (await snapshots.git.attempt(top, ['check-ignore', '--', `./${relative(top, realPath(path))}`])).ok);
    if (hidden) throw new RequestError(400, `file: git ignores "${file}", so it is no part of a review.`);
    const count = linesOf(basis).length;
    if (endLine < line) throw new RequestError(400, 'end_line: must not be before line.');
    if (endLine > count)
      throw new RequestError(
        400,
        `${line > count ? 'line' : 'end_line'}: "${file}" has ${counted(count, 'line')}.`,
      );
    if (endLine - line >= COMMENT_LINES)
      throw new RequestError(400, `end_line: a comment can be on ${COMMENT_LINES} lines at most.`);

    const records = this.#of(top);
    const key = hash('sha256', `${top}\0${id}`).slice(0, 32);
    const known = records.find((other) => other.id === key);
    if (known) return this.#summary(known);
    if (records.length >= COMMENTS_KEPT) {
      const spent = records.find(({ sent, resolved }) => sent || resolved);
      if (!spent)
        throw new RequestError(
          409,
          `There are ${COMMENTS_KEPT} comments already; send or delete some first.`,
        );
      this.delete(top, spent.id);
    }
    const record = {
      id: key,
      checkout: top,
      file,
      line,
      endLine,
      removed: removed && !!version,
      text,
      sent: false,
      resolved: false,
      basis,
    };
    records.push(record);
    this.options.store.reviews.saveComment(record);
    return this.#summary(record);
  }

  update(
    top: string,
    id: string,
    { text, resolved }: { text?: string | undefined; resolved?: boolean | undefined },
  ): Comment {
    const record = this.#get(top, id);
    if (text !== undefined && text !== record.text)
      Object.assign(record, { text, sent: false, resolved: false });
    record.resolved = resolved ?? record.resolved;
    this.options.store.reviews.saveComment(record);
    return this.#summary(record);
  }

  /** A comment whose file has gone moves to the one that git says it became, or to a new one with the same text. */
  followRenames(top: string, files: readonly Change[]): void {
    for (const record of this.#of(top)) {
      if (record.removed || existsSync(join(top, record.file))) continue;
      const sameName = ({ name }: Change): boolean => basename(name) === basename(record.file);
      const added = files.filter(({ before }) => !before);
      const heir =
        files.find(({ former }) => former === record.file) ??
        [...added.filter(sameName), ...added.slice(0, TRIED_HEIRS)].find(
          ({ name }) => textOf(top, name) === record.basis,
        );
      if (heir) this.options.store.reviews.saveComment(Object.assign(record, { file: heir.name }));
    }
  }

  delete(top: string, id: string): void {
    const records = this.#of(top);
    records.splice(records.indexOf(this.#get(top, id)), 1);
    this.options.store.reviews.deleteComment(id);
  }

  /** Gives how many were sent. A call that comes while another is under way shares it. */
  send(pane: Pane, sender: Sender): Promise<number> {
    const top = this.options.checkouts.topOf(pane);
    const sending =
      this.#sending.get(top) ?? this.#send(top, pane, sender).finally(() => this.#sending.delete(top));
    this.#sending.set(top, sending);
    return sending;
  }

  async #send(top: string, pane: Pane, sender: Sender): Promise<number> {
    const drafts = sortBy(
      this.list(top).filter(({ state }) => state === 'draft'),
      ['file', 'line'],
    );
    if (drafts.length === 0) return 0;
    const opening = `Please address ${drafts.length > 1 ? `these ${drafts.length} review comments` : 'this review comment'}. Paths are from ${top}.`;
    // The same comments make the same id, so a crash before they are marked cannot have them arrive twice.
    const id = hash('sha256', JSON.stringify(drafts.map((draft) => [draft.id, draft.text])));
    await this.options.recipients.tell(
      pane,
      sender,
      [opening, ...drafts.map(worded)].join('\n\n'),
      id,
      () => {
        for (const record of this.#of(top))
          if (drafts.some((draft) => draft.id === record.id && draft.text === record.text))
            this.options.store.reviews.saveComment(Object.assign(record, { sent: true }));
      },
    );
    return drafts.length;
  }

  #of(top: string): CommentRecord[] {
    const records = this.#loaded.get(top) ?? this.options.store.reviews.comments(top);
    this.#loaded.set(top, records);
    return records;
  }

  #get(top: string, id: string): CommentRecord {
    const record = this.#of(top).find((other) => other.id === id);
    if (!record) throw new RequestError(404, `There is no comment ${id}.`);
    return record;
  }

  #summary(record: CommentRecord): Comment {
    const { id, checkout, file, line, endLine, removed, text, sent, resolved, basis } = record;
    const stats = unlessRefused(() => statSync(join(checkout, file), { bigint: true }));
    const stamp = `${stats?.ctimeNs} ${stats?.size} ${stats?.ino}`;
    let place = this.#places.get(record);
    if (place?.stamp !== stamp) {
      const lines: [number, number] | undefined = removed
        ? [line, endLine]
        : followLines(basis, textOf(checkout, file) ?? '', line, endLine);
      place = { stamp, lines, quote: linesOf(basis).slice(line - 1, endLine) };
      this.#places.set(record, place);
    }
    const [first, last] = place.lines ?? [line, endLine];
    const state = resolved ? 'resolved' : place.lines ? (sent ? 'sent' : 'draft') : 'outdated';
    return { id, file, line: first, end_line: last, removed, quote: place.quote, text, state, sent };
  }
}
