// A presentation's text: each slide in the order shown, with its diagrams and its speaker's notes.
import { linksOf, targetsOf } from './links.ts';
import type { Output } from './output.ts';
import { Prose } from './prose.ts';
import { type Visitor, walk } from './xml.ts';
import type { Zip } from './zip.ts';

function visitor(prose: Prose, output: Output): Visitor {
  return {
    done: () => output.full,
    text(text, { name }) {
      if (name === 't') prose.text(text);
    },
    open(element) {
      switch (element.name) {
        case 'Fallback':
          return 'skip';
        case 'fld':
          return element.get('type') === 'slidenum' ? 'skip' : undefined;
        case 'p':
          return prose.paragraph();
        case 'br':
          return prose.break();
        case 'tr':
          return prose.row();
        case 'tc':
          return prose.cell();
        default:
          return undefined;
      }
    },
  };
}

export async function readPptx(zip: Zip, main: string, output: Output): Promise<void> {
  const links = await linksOf(zip, main);
  const slides: string[] = [];
  await walk(zip, main, {
    open(element) {
      if (element.name === 'extLst') return 'skip';
      if (element.name === 'sldId') slides.push(links.get(element.get('id'))?.target ?? '');
      return undefined;
    },
  });
  for (const [index, slide] of slides.entries()) {
    if (output.full) return;
    output.heading(`Slide ${index + 1}`);
    const prose = new Prose(output);
    const own = await linksOf(zip, slide);
    for (const part of [slide, ...targetsOf(own, 'diagramData')])
      await walk(zip, part, visitor(prose, output));
    prose.section(`Notes on slide ${index + 1}`);
    for (const part of targetsOf(own, 'notesSlide')) await walk(zip, part, visitor(prose, output));
  }
}
