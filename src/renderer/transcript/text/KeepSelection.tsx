// React replaces a text node's whole value when it grows, which drops any selection in it. This puts the selection
// back. It is a class because no hook runs just before the page changes.
import { Component, createRef, type ReactNode } from 'react';

interface Point {
  node: Node;
  offset: number;
  /** Characters before it, if it is inside this component. */
  index?: number;
}

interface Props {
  className: string;
  children: ReactNode;
}

function pointAt(root: Node, node: Node, offset: number): Point {
  if (!root.contains(node)) return { node, offset };
  const before = new Range();
  before.setStart(root, 0);
  before.setEnd(node, offset);
  return { node, offset, index: before.toString().length };
}

function placeOf(root: Node, { node, offset, index }: Point): [Node, number] {
  if (index === undefined) return node.isConnected ? [node, offset] : [root, 0];
  if (node.isConnected && node instanceof Text && offset <= node.length) return [node, offset];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  let left = index;
  for (let text = texts.nextNode(); text instanceof Text; text = texts.nextNode()) {
    // Between two nodes, it stays on the side that it was on.
    if (left < text.length || (left === text.length && offset > 0)) return [text, left];
    left -= text.length;
  }
  return [root, root.childNodes.length];
}

export class KeepSelection extends Component<Props> {
  readonly #root = createRef<HTMLDivElement>();

  override getSnapshotBeforeUpdate(): [Point, Point] | null {
    const root = this.#root.current;
    const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0, isCollapsed } = getSelection() ?? {};
    if (!root || !anchorNode || !focusNode || isCollapsed) return null;
    if (!root.contains(anchorNode) && !root.contains(focusNode)) return null;
    return [pointAt(root, anchorNode, anchorOffset), pointAt(root, focusNode, focusOffset)];
  }

  override componentDidUpdate(_props: Props, _state: unknown, ends: [Point, Point] | null): void {
    const root = this.#root.current;
    const selection = getSelection();
    if (!root || !ends || !selection) return;
    const [anchor, focus] = ends;
    const intact =
      selection.anchorNode === anchor.node &&
      selection.anchorOffset === anchor.offset &&
      selection.focusNode === focus.node &&
      selection.focusOffset === focus.offset;
    if (!intact) selection.setBaseAndExtent(...placeOf(root, anchor), ...placeOf(root, focus));
  }

  override render(): ReactNode {
    return (
      <div ref={this.#root} className={this.props.className}>
        {this.props.children}
      </div>
    );
  }
}
