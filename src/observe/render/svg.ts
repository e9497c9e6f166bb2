import { escapeAttribute as escapeXml } from "../../xml/escape.ts";
import type { Outline } from "../outline.ts";
import { CARD, linesOf, oneLine, titleOf } from "./card.ts";
import { iconOf } from "./icons.ts";
import { type Box, edgeTo, type Layout, layOut, type RenderOptions } from "./layout.ts";

const MARGIN = 16;
const STYLE = `
text{font:${CARD.line}px Arial,"Liberation Sans",Helvetica,sans-serif;fill:#5b6675}
.name{font-size:${CARD.title}px;font-weight:600;fill:#1b2330}
.script{fill:#8a4fc7}
.page{fill:#fff}
.card{fill:#fff;stroke:#b9c2ce}
.Control .card,.Decorator .card{fill:#f1f4f8}
.SubTree .card{fill:#f1f4f8;stroke:#66748a;stroke-width:2}
.edge{fill:none;stroke:#a3aebd;stroke-width:1.25}
.icon{fill:none;stroke:#4a5a72;stroke-width:1.5;stroke-linecap:round;stroke-linejoin:round}
.Action .icon{stroke:#2467d6}
.Condition .icon{stroke:#12808c}
.Decorator .icon{stroke:#8a4fc7}
`;

/** A box, with `allLines` in its tooltip. */
export function drawCard(box: Box, allLines = linesOf(box.node)): string {
  const { node, title, lines, x, y, width, height } = box;
  const whole = [titleOf(node), ...allLines.map(({ text }) => text)];
  const baseline = CARD.padding + CARD.title + 1;
  const text = (kind: string, row: number, content: string) =>
    `<text class="${kind}" x="${CARD.left}" y="${baseline + row * CARD.lineHeight}">${escapeXml(content)}</text>`;
  return [
    `<g class="${escapeXml(oneLine(node.category))}" transform="translate(${x} ${y})">`,
    `<title>${whole.map((line) => escapeXml(line)).join("\n")}</title>`,
    `<rect class="card" width="${width}" height="${height}" rx="${node.category === "Condition" ? 15 : 6}"/>`,
    `<path class="icon" transform="translate(7 7)" d="${iconOf(node)}"/>`,
    text("name", 0, title),
    ...lines.map((line, index) => text(line.kind, index + 1, line.text)),
    "</g>",
  ].join("");
}

/** A layout as an SVG document, with a style and a way to draw a box that add to the usual ones. */
export function writeSvg(title: string, layout: Layout, style = "", drawBox: (box: Box) => string = drawCard): string {
  const boxes = [...layout.boxes.values()];
  const size = `width="${layout.width + 2 * MARGIN}" height="${layout.height + 2 * MARGIN}"`;
  const view = `${-MARGIN} ${-MARGIN} ${layout.width + 2 * MARGIN} ${layout.height + 2 * MARGIN}`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" ${size} viewBox="${view}" role="img">`,
    `<title>${escapeXml(oneLine(title))}</title>`,
    `<style>${STYLE}${style}</style>`,
    `<rect class="page" x="${-MARGIN}" y="${-MARGIN}" ${size}/>`,
    ...boxes.slice(1).map((box) => `<path class="edge" d="${edgeTo(box, layout.direction)}"/>`),
    ...boxes.map((box) => drawBox(box)),
    "</svg>\n",
  ].join("\n");
}

/** A tree as an SVG document, laid out as in the viewer. Text that is cut short is whole in the node's tooltip. */
export function renderSvg(outline: Outline, { direction, ports = true }: RenderOptions = {}): string {
  return writeSvg(outline.id, layOut(outline, { direction, ports }));
}
