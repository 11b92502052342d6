// Pasted text, made safe to type.

/** Tab and line ends are text. The other controls are keys: Ctrl+C or Escape could end a paste early and run the rest. */
const CONTROLS = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;
/** Unicode has a picture of each C0 control, in order from here. */
const CONTROL_PICTURES = 0x2400;
const LINE_END = /\r\n|\r|\n/;

export function disarm(text: string): string {
  return text.replace(CONTROLS, (control) =>
    control < ' ' ? String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0)) : '\ufffd',
  );
}

/** Without brackets a program cannot tell a pasted line end from Enter, so even one at the very end runs something. */
export function needsWarning(text: string, bracketed: boolean): boolean {
  return !bracketed && LINE_END.test(text);
}

export function linesOf(text: string): string[] {
  const lines = text.split(LINE_END);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}
