// A presentation's text: each slide in the order shown, with its diagrams, speaker's notes and comments.
import { drawingVisitor } from './drawing.ts';
import { linksOf, targetsOf } from './links.ts';
import type { Output } from './output.ts';
import { Prose } from './prose.ts';
import { walk } from './xml.ts';
import type { Zip } from './zip.ts';

const SECTIONS = { diagramData: undefined, notesSlide: 'Notes', comments: 'Comments' };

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
    const prose = new Prose(output);
    const own = await linksOf(zip, slide);
    const visitor = drawingVisitor(prose, own, output);
    await walk(zip, slide, {
      ...visitor,
      open(element) {
        const hidden = /^(0|false)$/.test(element.get('show') ?? '');
        if (!element.parent) output.heading(`Slide ${index + 1}${hidden ? ' (hidden)' : ''}`);
        return visitor.open(element);
      },
    });
    for (const [type, title] of Object.entries(SECTIONS)) {
      prose.section(title && `${title} on slide ${index + 1}`);
      for (const part of targetsOf(own, type))
        await walk(zip, part, drawingVisitor(prose, await linksOf(zip, part), output));
    }
  }
}
