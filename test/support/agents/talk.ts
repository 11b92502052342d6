// The person's side of one pane's conversation, over HTTP.
import type { PaneId } from '@shared/ids';
import type { Entry } from '@shared/transcript';
import type { Client } from '../client';
import { until } from '../wait';

export class Talk {
  constructor(
    readonly tandem: { owner: Client },
    readonly pane: PaneId,
  ) {}

  post(path: string, body = {}) {
    return this.tandem.owner.post(`panes/${this.pane}/${path}`, body);
  }

  send(text: string) {
    return this.post('messages', { text });
  }

  state() {
    return this.tandem.owner.get(`panes/${this.pane}/conversation`);
  }

  setMode(mode: string) {
    return this.tandem.owner.patch(`panes/${this.pane}/conversation`, { mode });
  }

  async entries(): Promise<Entry[]> {
    return (await this.tandem.owner.get(`panes/${this.pane}/transcript`)).entries;
  }

  async entry(wanted: (entry: Entry) => boolean): Promise<Entry> {
    return (
      await until(
        () => this.entries(),
        (all) => all.some(wanted),
      )
    ).find(wanted)!;
  }

  async approval() {
    return (
      await until(
        () => this.tandem.owner.get('approvals'),
        ({ approvals }) => approvals[0],
      )
    ).approvals[0];
  }

  /** Answers the next approval, and gives it. */
  async answer(verdict: object) {
    const approval = await this.approval();
    await this.tandem.owner.post(`approvals/${approval.id}`, verdict);
    return approval;
  }

  /** Waits for the turn to end, which must leave this status, and gives what followed the person's message. */
  async ends(status: string): Promise<Entry[]> {
    await until(
      () => this.state(),
      ({ working }) => !working,
    );
    const entries = await this.entries();
    const { panes } = await this.tandem.owner.get('panes');
    const found = panes.find(({ block_id }: any) => block_id === this.pane).status;
    if (found !== status) throw new Error(`The pane is ${found}, after ${JSON.stringify(entries.slice(-3))}`);
    return entries.slice(entries.findLastIndex(({ kind }) => kind === 'user') + 1);
  }
}
