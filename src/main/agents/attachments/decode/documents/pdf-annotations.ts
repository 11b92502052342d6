// What lies on top of a PDF's page: its form's answers, and its comments, marks and links. Each becomes a line.
import { lookUp } from '@shared/look-up';
import type { Output } from './output.ts';
import type { Piece } from './pdf-piece.ts';

/** The fields of pdf.js's annotations that are read. It declares no type for them. */
export interface Annotation {
  subtype?: string;
  /** Left, bottom, right and top. */
  rect: number[];
  hidden?: boolean;
  fieldType?: string;
  fieldName?: string;
  alternativeText?: string;
  fieldValue?: string | string[] | null;
  password?: boolean;
  checkBox?: boolean;
  radioButton?: boolean;
  pushButton?: boolean;
  exportValue?: string;
  buttonValue?: string;
  options?: { exportValue: string; displayValue: string }[];
  url?: string;
  contentsObj?: { str: string };
  titleObj?: { str: string };
  overlaidText?: string;
}

/** A label on a field's own line beats one that is this many times nearer above or below. */
const LINE_BIAS = 4;
/** Enough of a label to know it by. */
const LABEL_CHARACTERS = 80;

const MARKUP: Record<string, string> = {
  Text: 'comment',
  FreeText: 'added text',
  Highlight: 'highlighted',
  Underline: 'underlined',
  Squiggly: 'underlined',
  StrikeOut: 'struck out',
  Caret: 'inserted',
  Redact: 'marked for redaction',
};

const oneLine = (text = ''): string => text.replaceAll(/[\s\0]+/g, ' ').trim();

/** A field's own name is often like "f1_07", so the text beside it says what was asked. A box's label follows it. */
function labelNear({ rect, fieldType }: Annotation, pieces: Piece[]): string {
  const [left = 0, bottom = 0, right = 0, top = 0] = rect;
  let [label, least] = ['', Infinity];
  for (const { text, x, y, width, size } of pieces) {
    const [before, after] = [Math.max(0, left - x - width), Math.max(0, x - right)];
    const across = fieldType === 'Btn' ? before * LINE_BIAS + after : before + after * LINE_BIAS;
    const distance = across + LINE_BIAS * Math.max(0, bottom - y - size / 2, y + size / 2 - top);
    if (distance < least && /[\p{L}\p{N}]/u.test(text)) [label, least] = [text, distance];
  }
  return oneLine(label).slice(0, LABEL_CHARACTERS).toWellFormed();
}

/** Empty for a field that was left blank. */
function answerOf(field: Annotation): string {
  const { fieldValue, options } = field;
  if (field.pushButton || field.password) return '';
  if (field.checkBox) return fieldValue === field.exportValue ? '☒' : '☐';
  // A button's value is often only its number, which would read as the answer.
  if (field.radioButton)
    return fieldValue === field.buttonValue ? `☒ ${fieldValue?.replace(/^\d+$/, '')}`.trim() : '';
  const values = [fieldValue ?? []].flat();
  const shown = values.map(
    (value) => options?.find((each) => each.exportValue === value)?.displayValue ?? value,
  );
  return oneLine(shown.join(', '));
}

function lineOf(annotation: Annotation, pieces: Piece[], output: Output): string {
  const { subtype = '', fieldType, url } = annotation;
  const near = (): string => {
    const label = labelNear(annotation, pieces);
    return label && ` near "${label}"`;
  };
  if (annotation.hidden || subtype === 'Popup') return '';
  if (subtype === 'Link') return url ? `[link${near()}: ${url}]` : '';
  if (fieldType === 'Sig') return `[signature field${near()}]`;
  if (subtype === 'Widget') {
    const answer = answerOf(annotation);
    return (
      answer && `[field "${oneLine(annotation.alternativeText || annotation.fieldName)}"${near()}: ${answer}]`
    );
  }
  const [words, author, covered] = [
    annotation.contentsObj?.str,
    annotation.titleObj?.str,
    annotation.overlaidText,
  ].map((text) => oneLine(text));
  const kind = lookUp(MARKUP, subtype);
  if (!kind) return output.leaveOut(subtype === 'FileAttachment' ? 'embedded object' : 'drawing', words);
  return `[${kind}${covered ? ` "${covered}"` : near()}${author && ` by ${author}`}${words && `: ${words}`}]`;
}

export function annotationLines(annotations: Annotation[], pieces: Piece[], output: Output): string[] {
  return annotations.map((annotation) => lineOf(annotation, pieces, output)).filter(Boolean);
}
