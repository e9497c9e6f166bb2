// Random edits of the XML of a random tree, as somebody makes them while it runs.

const WRAPPERS = ["Inverter", 'Timeout msec="40"', "Sequence", "ReactiveSequence", "RunOnce", "Parallel"];
const SERIES = ["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "Parallel", "SequenceWithMemory"];

function parse(xml) {
  const open = [{ children: [] }];
  for (const [, closes, tag, isEmpty] of xml.matchAll(/<(\/?)((?:"[^"]*"|[^"])*?)(\/?)>/g)) {
    const element = { tag, children: [] };
    if (closes) open.pop();
    else open.at(-1).children.push(element);
    if (!closes && !isEmpty) open.push(element);
  }
  return open[0];
}

const idOf = ({ tag }) => tag.split(" ")[0];
const write = (element) =>
  element.children.length === 0
    ? `<${element.tag}/>`
    : `<${element.tag}>${element.children.map(write).join("")}</${idOf(element)}>`;
const placesIn = (parent) => parent.children.flatMap((child, at) => [{ parent, at, child }, ...placesIn(child)]);

/** One edit, which `pick` chooses. `leaf` gives the opening tag of a new leaf. The result may not load. */
export function editXml(xml, pick, leaf) {
  const top = parse(xml);
  const { parent, at, child } = pick(placesIn(top));
  const fresh = () => ({ tag: leaf(), children: [] });
  const siblings = parent.children;
  pick([
    () => siblings.splice(at, 1),
    () => siblings.splice(at, 0, fresh()),
    () => siblings.splice(at, 1, fresh()),
    () => siblings.splice(at, 1, ...child.children),
    () => siblings.splice(at, 1, { tag: pick(WRAPPERS), children: [child] }),
    () => siblings.splice(at, 1, { tag: "Finally", children: [child, fresh()] }),
    () => siblings.push(...siblings.splice(at, 1)),
    () => Object.assign(child, { tag: child.tag.replace(/(need|msec|cycles)="/, "$&1") }),
    () => Object.assign(child, { tag: child.children.length > 0 ? pick(SERIES) : child.tag }),
  ])();
  return top.children.map(write).join("");
}
