// Which attachments exist as far as a caller can tell.
import { MESSAGE_FILES } from '@shared/attachments';
import { RequestError } from '@shared/errors';
import type { DeviceId } from '@shared/ids';
import type { AttachmentStore } from '../storage/database/attachment-store';
import type { Panes } from '../workspace/panes/panes';
import type { Access } from './access';
import { type Caller, holdTo } from './credentials';
import type { Rights } from './rights';

export class AttachmentAccess {
  /** What each device has uploaded and not yet sent. It has those bytes, wherever else they have been. */
  readonly #unsent = new Map<DeviceId, string[]>();

  constructor(
    rights: Rights,
    private readonly access: Access,
    private readonly panes: Panes,
    private readonly store: AttachmentStore,
  ) {
    rights.follow(store.used);
  }

  noteUpload(caller: Caller, id: string): void {
    if (caller.kind === 'device')
      this.#unsent.set(caller.id, [...this.#unsentOf(caller), id].slice(-MESSAGE_FILES));
  }

  noteSent(caller: Caller, ids: readonly string[]): void {
    if (caller.kind === 'device')
      this.#unsent.set(
        caller.id,
        this.#unsentOf(caller).filter((id) => !ids.includes(id)),
      );
  }

  /** One that has been sent belongs to the panes that it was sent in, and is as private as the least private of them. */
  #sees(caller: Caller, id: string): boolean {
    if (this.access.grantOf(caller) === 'owner' || this.#unsentOf(caller).includes(id)) return true;
    const users = this.store.panesUsing(id).map((pane) => this.panes.find(pane));
    return users.length === 0 || users.some((pane) => pane && this.access.sees(caller, pane));
  }

  require(caller: Caller, id: string): void {
    holdTo(caller, `attachment ${id}`, () => {
      if (!this.#sees(caller, id)) throw new RequestError(404, `There is no attachment ${id}.`);
    });
  }

  #unsentOf(caller: Caller): string[] {
    return (caller.kind === 'device' && this.#unsent.get(caller.id)) || [];
  }
}
