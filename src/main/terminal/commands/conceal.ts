// An agent's command reaches the shell as a fixed line that fetches it from a file, so that no quoting, line editor
// or plug-in can change it. This hides that line's echo, and shows the command itself in its place.

/** What draws nothing must still get through: modes, queries, and strings other than titles. */
const DRAWS_NOTHING =
  /\x1b\[[<=>?][\d;]*\$?[hlmnpqu]|\x1b\[(?:>?0?c|\d+n|\d* q)|\x1b[=>]|\x1b(?:\](?![012];)|P)[^\x07\x1b]*(?:\x07|\x1b\\)/g;
const STYLING = /\x1b\[[\d;:]*m|\x1b\(B|\x1b[\]P][^\x07\x1b]*(?:\x07|\x1b\\)/g;
const MOVEMENT = /\x1b\[[0-?]*[ -/]*[@-~]|\x1b.|[\0-\x08\x0a-\x1f]/;
/** More of a command than this would push its output off the screen. */
const SHOWN_LINES = 200;
const SHOWN_CHARS = 16_000;

function displayed(command: string): string {
  const lines = command.trimEnd().split(/\r?\n/);
  const whole = lines.join('\n');
  const shown = lines.slice(0, SHOWN_LINES).join('\n').slice(0, SHOWN_CHARS);
  const visible = shown.replaceAll(/[\0-\x08\x0b-\x1f]/g, (control) =>
    String.fromCharCode(0x2400 + control.charCodeAt(0)),
  );
  const rest = whole.length - shown.length;
  return (
    visible.replaceAll(/[\x7f-\x9f]/g, '\ufffd') +
    (rest > 0 ? `\n\x1b[2m… and ${rest} more characters\x1b[22m` : '')
  );
}

export class Concealment {
  readonly #hidden: Buffer[] = [];
  bytesHidden = 0;

  constructor(readonly command: string) {}

  /** Gives what of these bytes should be shown now. */
  hide(bytes: Buffer): Buffer {
    this.#hidden.push(bytes);
    this.bytesHidden += bytes.length;
    return Buffer.from(bytes.toString('latin1').match(DRAWS_NOTHING)?.join('') ?? '', 'latin1');
  }

  /** The command, and under it whatever else was printed meanwhile, as by a background job. */
  reveal(typed: string, prompt: string): Buffer {
    const hidden = Buffer.concat(this.#hidden).toString();
    // One line feed is the echo of Enter. A line editor's redrawing is in pieces of the prompt or the typed line.
    const pieces =
      hidden.indexOf('\n') === hidden.lastIndexOf('\n') ? [] : hidden.replaceAll(STYLING, '').split(MOVEMENT);
    const strays = pieces
      .map((piece) => piece.replaceAll(typed, '').trim())
      .filter((piece) => !typed.includes(piece) && !prompt.includes(piece));
    return Buffer.from(`\x1b[K${[displayed(this.command), ...strays].join('\n')}\n`.replaceAll('\n', '\r\n'));
  }

  /** Everything that was hidden, for when the line did not do what it should. */
  abandon(): Buffer {
    return Buffer.from(
      Buffer.concat(this.#hidden).toString('latin1').replaceAll(DRAWS_NOTHING, ''),
      'latin1',
    );
  }
}
