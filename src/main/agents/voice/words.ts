// The words in what a recogniser printed.

/** Timestamps, and notes of what was not speech, such as `[BLANK_AUDIO]`. */
const NOTES = /\[[^[\]\n]*\]/g;
/** A line that only describes a sound, such as `(wind blowing)` or `*cough*`. */
const SOUND = /^\s*(\([^()]*\)|\*[^*]*\*)\s*$/;

/** Empty if there are none. */
export function wordsIn(printed: string): string {
  const text = printed
    .replaceAll(NOTES, ' ')
    .split('\n')
    .filter((line) => !SOUND.test(line))
    .join(' ')
    .replaceAll(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return /[\p{L}\p{N}]/u.test(text) ? text : '';
}
