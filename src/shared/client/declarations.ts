// What a page has told the services that still holds: its views, their sizes, and what it follows. A new stream
// knows none of it, so it is said again.
import type { UpMessage } from '../channel';
import type { PageMessage } from '../link';

type Appearance = Extract<UpMessage, { type: 'appearance' }>['appearance'];

export class Declarations {
  /** In the order in which they must be said. */
  readonly #messages = new Map<string, UpMessage>();
  #appearance: Appearance = {};

  note(message: PageMessage): void {
    const messages = this.#messages;
    if (message.type === 'appearance') {
      this.#appearance = { ...this.#appearance, ...message.appearance };
      messages.set('appearance', { type: 'appearance', appearance: this.#appearance });
    } else if (message.type === 'attach' || message.type === 'show') {
      messages.set(`${message.type} ${message.view}`, message);
    } else if (message.type === 'focus') {
      messages.delete(`focus ${message.view}`);
      messages.set(`focus ${message.view}`, message);
    } else if (message.type === 'hide') messages.delete(`show ${message.view}`);
    else if (message.type === 'detach') {
      for (const type of ['attach', 'show', 'focus']) messages.delete(`${type} ${message.view}`);
    } else if (message.type === 'follow') messages.set(`follow ${message.pane}`, message);
    else if (message.type === 'unfollow') messages.delete(`follow ${message.pane}`);
    else if (message.type === 'list') messages.set(`list ${message.list}`, message);
    else if (message.type === 'unlist') messages.delete(`list ${message.list}`);
  }

  /** A page that comes back without the focus must not take a shell's size from one that is in use. */
  messages(focused: boolean): UpMessage[] {
    const all = [...this.#messages.values()];
    return [
      ...all.filter(({ type }) => type !== 'focus'),
      ...all.filter(({ type }) => focused && type === 'focus'),
    ];
  }
}
