// A PDF has no struck-out text, only lines that are drawn across it. This finds them, and the words beneath.
import { getResolvedPDFJS } from 'unpdf';
import type { PdfPage, Piece } from './pdf-piece.ts';

/** A thin level line, in the page's points. */
export interface Stroke {
  left: number;
  right: number;
  y: number;
}

type Matrix = readonly number[];

/** In points. A thicker shape is a bar or a background. */
const THICKNESS = 1.5;
/** A page with more is a drawing, and comparing each with all of its text would be slow. */
const MOST_STROKES = 1000;
/** As shares of the text's size: the band above its baseline where a line strikes it, and how far that may overshoot. */
const BAND = [0.15, 0.5] as const;
const OVERSHOOT = 0.6;

const apply = ([a = 1, b = 0, c = 0, d = 1, e = 0, f = 0]: Matrix, x = 0, y = 0): [number, number] => [
  a * x + c * y + e,
  b * x + d * y + f,
];

function times(outer: Matrix, [a, b, c, d, e, f]: Matrix): Matrix {
  const linear = outer.slice(0, 4);
  return [...apply(linear, a, b), ...apply(linear, c, d), ...apply(outer, e, f)];
}

export async function strokesOn(page: PdfPage): Promise<Stroke[]> {
  const { OPS, AnnotationMode } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: AnnotationMode.DISABLE });
  const strokes: Stroke[] = [];
  const saved: Matrix[] = [];
  let matrix: Matrix = [1, 0, 0, 1, 0, 0];
  for (const [index, operator] of fnArray.entries()) {
    const args = argsArray[index] as unknown[];
    if (operator === OPS.save || operator === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operator === OPS.restore || operator === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    if (operator === OPS.transform) matrix = times(matrix, args as Matrix);
    if (operator === OPS.paintFormXObjectBegin && args[0]) matrix = times(matrix, args[0] as Matrix);
    if (operator !== OPS.constructPath) continue;
    const [paint, , bounds] = args as [number, unknown, Matrix | null];
    if (paint === OPS.endPath || !bounds) continue;
    const [[x1, y1], [x2, y2]] = [apply(matrix, bounds[0], bounds[1]), apply(matrix, bounds[2], bounds[3])];
    if (Math.abs(y2 - y1) <= THICKNESS && Math.abs(x2 - x1) > 2 * THICKNESS)
      strokes.push({ left: Math.min(x1, x2), right: Math.max(x1, x2), y: (y1 + y2) / 2 });
  }
  return strokes.length > MOST_STROKES ? [] : strokes;
}

/** Where each word lies is judged from its place in the piece, since pdf.js gives no width for each letter. */
function divided(piece: Piece, strokes: Stroke[]): Piece[] {
  const { text, x, width } = piece;
  const at = (index: number): number => x + (width * index) / text.length;
  const parts: Piece[] = [];
  for (const { 0: word, index } of text.matchAll(/\s*\S+\s*/g)) {
    const middle = at(index + word.trimEnd().length / 2);
    const struck = strokes.some(({ left, right }) => left <= middle && middle <= right);
    const last = parts.at(-1);
    const end = at(index + word.length);
    if (last?.struck === struck) Object.assign(last, { text: last.text + word, width: end - last.x });
    else parts.push({ ...piece, text: word, x: at(index), width: end - at(index), struck });
  }
  return parts.map((part, index) => ({ ...part, endsLine: piece.endsLine && index === parts.length - 1 }));
}

export function withStrikes(pieces: Piece[], strokes: Stroke[]): Piece[] {
  const across = new Map<Piece, Stroke[]>();
  for (const stroke of strokes) {
    const line = pieces.filter(({ text, y, size, level }) => {
      const rise = (stroke.y - y) / size;
      return rise > BAND[0] && rise < BAND[1] && level && text.trim();
    });
    const touches = (end: number): boolean =>
      line.some(({ x, width, size }) => end >= x - size * OVERSHOOT && end <= x + width + size * OVERSHOOT);
    // A chart's grid also runs through its labels, but goes on beyond them.
    if (!touches(stroke.left) || !touches(stroke.right)) continue;
    for (const piece of line) across.set(piece, [...(across.get(piece) ?? []), stroke]);
  }
  return pieces.flatMap((piece) => {
    const own = across.get(piece);
    return own ? divided(piece, own) : [piece];
  });
}
