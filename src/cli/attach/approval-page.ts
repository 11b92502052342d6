// One approval. It opens only when the person asks, so keys that are meant for a shell never answer it.
import type { Approval, Question } from '@shared/api/approvals';
import { counted } from '@shared/wording';
import { type Frame, textFrame } from './frame';
import { keyName, type Typed } from './input';
import { bold, dim, edited, type Host, oneLine, type Page, scrollOf, wrapped } from './page';

/** Numbers choose among a question's options. Anything else is an answer in the person's own words. */
function answerTo({ options, multiple }: Question, text: string): string {
  const chosen = text
    .trim()
    .split(/[\s,]+/)
    .map((word) => options[Number(word) - 1]?.label);
  return chosen.every(Boolean) && (multiple || chosen.length === 1) ? chosen.join(', ') : text.trim();
}

export class ApprovalPage implements Page {
  readonly #answers: string[] = [];
  #text = '';
  #denying = false;
  #back: number;

  constructor(
    private readonly host: Host,
    readonly approval: Approval,
  ) {
    // A long command or diff is read from its start.
    this.#back = this.#typing ? 0 : Infinity;
  }

  get #question(): Question | undefined {
    return this.#denying ? undefined : this.approval.questions?.[this.#answers.length];
  }

  get #typing(): boolean {
    return this.#denying || this.approval.kind === 'secret' || this.#question !== undefined;
  }

  get hint(): string {
    if (this.#denying) return 'Enter denies · Esc goes back';
    if (this.#typing) return 'Enter answers · Ctrl+C declines · Esc goes back';
    const { always, kind } = this.approval;
    const keys = [
      this.#back > 0 && `↓ ${counted(this.#back, 'more row')}`,
      'y allows',
      always && 'A always',
      'n denies',
      kind === 'tool' && 'r gives a reason',
      'Esc goes back',
    ];
    return keys.filter(Boolean).join(' · ');
  }

  frame(): Frame {
    const { room } = this.host;
    const { summary, detail, always, kind } = this.approval;
    const question = this.#question;
    const options = question?.options.map(
      ({ label, description = '' }, index) =>
        `  ${index + 1}. ${oneLine(label)}  ${dim(oneLine(description))}`,
    );
    const lines = [
      bold(wrapped(summary, room)),
      ...[detail, always && `Always: ${always}`, question?.text].flatMap((text) =>
        text ? ['', wrapped(text, room)] : [],
      ),
      ...(options ?? []),
      '',
      this.#denying
        ? `What should it do instead? ${this.#text}`
        : this.#typing
          ? `> ${kind === 'secret' ? '' : this.#text}`
          : '',
    ];
    const frame = textFrame(lines, room, this.#back);
    this.#back = frame.back;
    return this.#typing ? frame : { ...frame, cursor: undefined };
  }

  take(all: readonly Typed[]): void {
    for (const typed of all) {
      const [key, rows] = [keyName(typed), scrollOf(typed, this.host.room)];
      this.#back = Math.max(0, this.#back + rows);
      if (key === 'escape') return this.host.uncover();
      if (this.#typing ? this.#type(typed, key) : this.#choose(key)) return;
    }
    this.host.draw();
  }

  /** True once it has been answered, as for `#type`. */
  #choose(key: string): boolean {
    const always = key === 'A' && this.approval.always !== undefined;
    if (key === 'r' && this.approval.kind === 'tool') [this.#denying, this.#back] = [true, 0];
    return (key === 'y' || key === 'n' || always) && this.#answer(key !== 'n', [], always);
  }

  #type(typed: Typed, key: string): boolean {
    const question = this.#question;
    if (key === 'ctrl+c') return this.#answer(false, []);
    this.#text = edited(this.#text, typed);
    if (key !== 'enter') return false;
    if (this.#denying) return this.#answer(false, this.#text);
    if (this.#text.trim() === '') return false;
    this.#answers.push(question ? answerTo(question, this.#text) : this.#text);
    this.#text = '';
    return !this.#question && this.#answer(true, this.#answers);
  }

  #answer(allow: boolean, answer: string | string[], always = false): true {
    const { host, approval } = this;
    host.attempt(host.link.call('approvals.answer', { id: approval.id, allow, always, answer }));
    host.uncover();
    return true;
  }
}
