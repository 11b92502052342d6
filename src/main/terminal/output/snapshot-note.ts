// A note in front of a stored snapshot, about what is on that screen. It travels wherever the snapshot does: through
// a checkpoint, a closed pane's remains, or to the next shell. It is an OSC sequence that a terminal would ignore.

const OPENER = Buffer.from('\x1b]5380;');
const BELL = 0x07;

/** Writes a note on a screen as it is now, and acts on one when that screen has been painted again. */
export interface Annotator {
  write(): string;
  read(note: string): void;
  /** The screen has been erased. */
  forget(): void;
}

/** `note` has no control characters. */
export function withNote(note: string, snapshot: Buffer): Buffer {
  return note ? Buffer.concat([OPENER, Buffer.from(`${snapshot.length};${note}\x07`), snapshot]) : snapshot;
}

/** `rest` is the output that followed the snapshot. Nothing if there is no note. */
export function splitNote(bytes: Buffer): { note: string; snapshot: Buffer; rest: Buffer } | undefined {
  if (!OPENER.equals(bytes.subarray(0, OPENER.length))) return undefined;
  const start = bytes.indexOf(BELL) + 1;
  const [, length, note] = /^(\d+);(.*)$/s.exec(bytes.toString('utf8', OPENER.length, start - 1)) ?? [];
  if (note === undefined) return undefined;
  const end = start + Number(length);
  return { note, snapshot: bytes.subarray(start, end), rest: bytes.subarray(end) };
}
