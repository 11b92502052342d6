/** Raised when files would be read better than before, so that one that is attached again is read again. */
export const DECODER_EDITION = 2;

/** What a file's content alone says of it. It is stored, so a field keeps its meaning. */
export interface Decoded {
  /** Absent when the content does not tell. */
  mime?: string;
  kind: 'image' | 'pdf' | 'document' | 'text' | 'file';
  /** Upright. */
  width?: number;
  height?: number;
  /** Only for the kind `image`. `file` is a name in the attachment's folder, with the extension of its type. */
  send?: { file: string; mime: string; width: number; height: number; bytes: number };
  thumb?: { file: string; mime: string };
  /** Only when it is known for certain, and a reader can open the file. */
  pages?: number;
  /** The name of its UTF-8 text version, in the same folder. */
  text?: string;
  /** A few words that fit in a list, such as "encrypted, so it has no text version". */
  note?: string;
  /** The fault may have been the machine's, such as a lack of time, so attaching it again tries again. */
  unsure?: true;
  /** The `DECODER_EDITION` that made it. Absent for the first. */
  edition?: number;
}
