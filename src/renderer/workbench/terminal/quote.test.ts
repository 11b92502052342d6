import { expect, test } from 'vitest';
import { paragraphs } from '@shared/draft';
import { fenced } from './quote';

test('a quotation keeps its indentation, and cannot close its own fence', () => {
  expect(fenced('\n  a  \r\nb\n\n')).toBe('```\n  a\nb\n```\n');
  expect(fenced('````\nx')).toBe('`````\n````\nx\n`````\n');
  expect(paragraphs('Why?\n', ' ', fenced('a'))).toBe('Why?\n\n```\na\n```\n');
});
