// What of a Markdown reply is worth saying aloud, a sentence at a time, while the rest is still arriving.
import { UTTERANCE_CHARS } from '@shared/api/voice';

/** How far a reply has been read. */
export interface Place {
  offset: number;
  /** The marks that opened the code block that it is in. */
  fence?: string;
  /** Where indented text is code: at the start, and after a blank line or more code, except in a list. */
  inParagraph?: boolean;
  inList?: boolean;
}

const MARKERS = /^(?:\s*(?:>|[-*+]\s|\d{1,9}[.)]\s|#{1,6}\s))*\s*(?:\[[ xX]\]\s)?/;
const LIST_ITEM = /^\s*(?:[-*+]|\d{1,9}[.)])\s/;
const OPENING_FENCE = /^(?:`{3,}(?!.*`)|~{3,})/;
const LINK_DEFINITION = /^\[[^\]]+\]:\s/;
const SENTENCE_END = /[.!?]["'”’)*_]*\s|[。！？]/g;
const ABBREVIATION = /\b(?:e\.g|i\.e|vs|cf|Mrs?|Ms|Dr)\.\s$/;
const ENTITIES: Record<string, string> = { amp: '&', quot: '"', apos: "'" };

function withoutMarks(markdown: string): string {
  const text = markdown
    .replaceAll(/!?\[([^\]]*)\](?:\((?:[^()]|\([^()]*\))*\)|\[[^\]]*\])/g, '$1')
    .replaceAll(/\[\^[^\]]*\]:?/g, '')
    .replaceAll(/<?\b(?:[a-z][a-z+]*:\/\/|www\.)[^\s<>`]*[^\s<>`.,;:!?)*]>?/gi, 'a link')
    // The odd parts are code, in which a tag is a word.
    .split('`')
    .map((part, index) => (index % 2 ? part : part.replaceAll(/<\/?[a-z][^<>]*>/gi, ' ')))
    .join('')
    .replaceAll(/&(amp|quot|apos|lt|gt|nbsp);/g, (_, name: string) => ENTITIES[name] ?? ' ')
    .replaceAll(/\\(?=\p{P})/gu, '')
    .replaceAll(/^\s*\||\|\s*$|\s#+\s*$|\*+(?=\S)|(?<=\S)\*+|~~|\b_+|_+\b/gu, '')
    .replaceAll(/\s*\|\s*/g, ', ')
    // Some voices take what is in brackets for commands.
    .replaceAll(/[\s_[\]<>\p{Cc}\p{Extended_Pictographic}]+|\uFE0F|\u200D/gu, ' ')
    .replaceAll(/ +(?= |[.,;:!?](?: |$))/g, '')
    .trim();
  return /[\p{L}\p{N}]/u.test(text) ? text.slice(0, UTTERANCE_CHARS) : '';
}

/** The length of the first sentence, if it has ended. None ends inside code or a link. */
function sentenceLength(text: string): number | undefined {
  const start = text.slice(0, UTTERANCE_CHARS);
  for (const { index, 0: end } of start.matchAll(SENTENCE_END)) {
    const sentence = start.slice(0, index + end.length);
    const inside = sentence.split('`').length % 2 === 0 || /\[[^\]]*$|\]\([^)]*$/.test(sentence);
    if (!inside && !ABBREVIATION.test(sentence)) return sentence.length;
  }
  return text.length > UTTERANCE_CHARS ? start.lastIndexOf(' ') + 1 || UTTERANCE_CHARS : undefined;
}

function closes(line: string, fence: string): boolean {
  const marks = /^[\s>]*(`+|~+)\s*$/.exec(line)?.[1];
  return marks?.startsWith(fence) ?? false;
}

/** The whole sentences after `from`. Once the reply has `ended`, what is left counts as one. */
export function readOn(reply: string, from: Place, ended: boolean): { sentences: string[]; place: Place } {
  const sentences: string[] = [];
  let place = from;
  while (place.offset < reply.length) {
    const { offset, fence } = place;
    const newline = reply.indexOf('\n', offset);
    const line = reply.slice(offset, newline < 0 ? undefined : newline);
    const whole = newline >= 0 || ended;
    const nextLine = newline < 0 ? reply.length : newline + 1;
    const atStart = offset === 0 || reply[offset - 1] === '\n';
    const markers = atStart ? (MARKERS.exec(line.slice(0, UTTERANCE_CHARS))?.[0].length ?? 0) : 0;
    const text = line.slice(markers);
    const opened = atStart ? OPENING_FENCE.exec(text)?.[0] : undefined;
    const indented = /^( {4}|\t)/.test(line) && !place.inParagraph && !place.inList;

    if (fence || opened || (atStart && (indented || !line.trim() || LINK_DEFINITION.test(text)))) {
      if (!whole) break;
      const stillOpen = fence && closes(line, fence) ? undefined : (fence ?? opened);
      place = { offset: nextLine, fence: stillOpen, inList: place.inList };
      continue;
    }
    const length = sentenceLength(text);
    if (length === undefined && !whole) break;
    sentences.push(withoutMarks(text.slice(0, length)));
    place = {
      offset: length === undefined ? nextLine : offset + markers + length,
      inParagraph: !(atStart && line.startsWith('#')),
      inList: atStart ? LIST_ITEM.test(line) || (place.inList && /^\s/.test(line)) : place.inList,
    };
  }
  return { sentences: sentences.filter(Boolean), place };
}
