// What one of the doctor's checks found. Whatever is not well comes with what to do about it.

export type Finding =
  | { level: 'ok'; text: string }
  /** `note` is for something optional, and does not make the command fail. */
  | { level: 'note' | 'problem'; text: string; fix: string };

export const ok = (text: string): Finding => ({ level: 'ok', text });
export const note = (text: string, fix: string): Finding => ({ level: 'note', text, fix });
export const problem = (text: string, fix: string): Finding => ({ level: 'problem', text, fix });

/** Only bounds a hang: PowerShell and a first start of Electron can take several seconds. */
export const PATIENCE_MS = 15_000;
