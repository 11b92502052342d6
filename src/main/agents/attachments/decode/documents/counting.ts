// The number of a list's item, as its document writes it.

/** The most that Roman numerals write. */
const LAST_SPELLED = 3999;

function roman(count: number): string {
  const shapes = ['', 'a', 'aa', 'aaa', 'ab', 'b', 'ba', 'baa', 'baaa', 'ac'];
  const places = ['m', 'cdm', 'xlc', 'ivx'].map((letters, place) => {
    const shape = shapes[Math.floor(count / 10 ** (3 - place)) % 10] ?? '';
    return shape.replace(/./g, (mark) => letters.charAt('abc'.indexOf(mark)));
  });
  return places.join('');
}

/** `first` is how the list writes one: `a`, `A`, `i` or `I`. Any other list counts in figures. */
export function spellCount(count: number, first: string | undefined): string {
  if (count < 1 || count > LAST_SPELLED || !first || !/^[ai]$/i.test(first)) return String(count);
  const letters = String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26));
  const text = first.toLowerCase() === 'i' ? roman(count) : letters;
  return first === first.toUpperCase() ? text.toUpperCase() : text;
}
