// Equations, as LaTeX: Office's own markup for them, and the MathML of OpenDocument.
import type { Element } from './xml.ts';

const ACCENTS: Record<string, string> = {
  '\u0302': 'hat',
  '\u0303': 'tilde',
  '\u0304': 'bar',
  '\u0305': 'bar',
  '\u0307': 'dot',
  '\u0308': 'ddot',
  '\u20d7': 'vec',
};

const literal = (text: string): string =>
  text.replaceAll(/[{}$&_^]/g, '\\$&').replaceAll(/[\u200b\u2061-\u2064]/g, '');
const script = (sign: '_' | '^', text: string): string => text && `${sign}{${text}}`;
/** A script applies to the whole base, which therefore needs braces unless it is one word or in brackets. */
const base = (text: string): string => (/^([\p{L}\d.]+|.|\([^()]*\))$/u.test(text) ? text : `{${text}}`);
const fraction = (top: string, bottom: string, ruled: boolean): string =>
  ruled ? `\\frac{${top}}{${bottom}}` : `{${top} \\atop ${bottom}}`;
const root = (body: string, degree: string): string => `\\sqrt${degree && `[${degree}]`}{${body}}`;
const over = (body: string, mark: string): string =>
  Object.hasOwn(ACCENTS, mark) ? `\\${ACCENTS[mark]}{${body}}` : `\\overset{${mark}}{${body}}`;
const matrix = (rows: string[][]): string =>
  `\\begin{matrix}${rows.map((cells) => cells.join(' & ')).join(' \\\\ ')}\\end{matrix}`;
const inDollars = (latex: string): string => latex && `$${latex}$`;

function office(element: Element | undefined): string {
  if (!element || element.name.endsWith('Pr')) return '';
  const { name, children } = element;
  const part = (child: string): string => office(element.child(child));
  const each = (parent: Element): string[] => parent.all('e').map(office);
  const option = (key: string): string | undefined => element.child(`${name}Pr`)?.child(key)?.get('val');
  const scripts = (): string => script('_', part('sub')) + script('^', part('sup'));
  switch (name) {
    case 't':
      return literal(element.text);
    case 'del':
    case 'moveFrom':
      return '';
    case 'f':
      return fraction(part('num'), part('den'), option('type') !== 'noBar');
    case 'sSup':
    case 'sSub':
    case 'sSubSup':
      return base(part('e')) + scripts();
    case 'sPre':
      return `{}${scripts()}${part('e')}`;
    case 'rad':
      return root(part('e'), part('deg'));
    case 'nary':
      return `${option('chr') ?? '∫'}${scripts()}{${part('e')}}`;
    case 'd':
      return (
        literal(option('begChr') ?? '(') +
        each(element).join(option('sepChr') ?? '|') +
        literal(option('endChr') ?? ')')
      );
    case 'func':
      return `${part('fName')}{${part('e')}}`;
    case 'acc':
      return over(part('e'), option('chr') ?? '\u0302');
    case 'bar':
      return `\\${option('pos') === 'top' ? 'over' : 'under'}line{${part('e')}}`;
    case 'groupChr':
      return `\\${option('pos') === 'top' ? 'over' : 'under'}set{${option('chr') ?? '⏟'}}{${part('e')}}`;
    case 'limLow':
      return base(part('e')) + script('_', part('lim'));
    case 'limUpp':
      return over(part('e'), part('lim'));
    case 'm':
      return matrix(element.all('mr').map(each));
    case 'eqArr':
      return matrix(each(element).map((line) => [line]));
    case 'phant':
      return /^(0|off|false)$/.test(option('show') ?? '') ? '' : part('e');
    default:
      return children.map(office).join('');
  }
}

function mathMl(element: Element): string {
  const { name, children } = element;
  if (/^m(i|n|o|s|text)$/.test(name)) {
    // A word, such as "sin", must not run into what follows it.
    const text = literal(element.text.trim());
    return /^\p{L}{2}/u.test(text) ? ` ${text} ` : text;
  }
  if (name === 'mtable') return matrix(children.map((row) => row.children.map(mathMl)));
  const spaced = children.map(mathMl);
  const parts = spaced.map((part) => part.trim());
  const [first = '', second = '', third = ''] = parts;
  switch (name) {
    case 'annotation':
    case 'annotation-xml':
    case 'mphantom':
      return '';
    case 'mfrac':
      return fraction(first, second, Number.parseFloat(element.get('linethickness') ?? '1') !== 0);
    case 'msup':
      return base(first) + script('^', second);
    case 'mover':
      return over(first, second);
    case 'msub':
    case 'munder':
      return base(first) + script('_', second);
    case 'msubsup':
    case 'munderover':
      return base(first) + script('_', second) + script('^', third);
    case 'mmultiscripts': {
      const split = children.findIndex((child) => child.name === 'mprescripts');
      const pairs = (list: string[]): string =>
        list.map((text, at) => script(at % 2 ? '^' : '_', text)).join('');
      const before = split < 0 ? '' : `{}${pairs(parts.slice(split + 1))}`;
      return before + base(first) + pairs(parts.slice(1, split < 0 ? undefined : split));
    }
    case 'msqrt':
      return root(spaced.join(''), '');
    case 'mroot':
      return root(first, second);
    case 'mfenced':
      return literal(element.get('open') ?? '(') + parts.join(',') + literal(element.get('close') ?? ')');
    case 'menclose':
      return `\\enclose{${element.get('notation') ?? 'longdiv'}}{${spaced.join('')}}`;
    default:
      return spaced.join('');
  }
}

/** `element` is a whole `oMath`. */
export const officeEquation = (element: Element): string => inDollars(office(element));

/** `element` is a whole `math`. */
export const mathMlEquation = (element: Element): string => inDollars(mathMl(element).trim());
