/** A seeded source of choices. */
export function chooser(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * count);
  };
  return { below, oneIn: (count) => below(count) === 0, pick: (list) => list[below(list.length)] };
}

const VALUES = [
  "1",
  "{goal}",
  "a && b < 2",
  "a &amp;&amp; b &gt; 2",
  "x := 1;\n      y := 2",
  "&#x1F916; é",
  "/> <!-- no -->",
  "",
];
const COMMENTS = ["note", "=== part ===", "<Old a='1'/>", "two\n   lines", 'it\'s "so"'];

/** A tree file in some style. A tidy one has a `step`, and one tag or comment a line at its proper depth. */
export function oddFile(seed) {
  const { below, oneIn, pick } = chooser(seed);
  const layout = pick(["tidy", "tidy", "flat", "wild"]);
  const step = pick(["  ", "    ", "\t", "   ", ""]);
  const quote = pick(['"', "'"]);
  const emptyEnd = pick(["/>", " />"]);
  const hasIds = oneIn(3);
  let comments = 0;

  function line(depth) {
    if (layout === "flat") return "";
    if (layout === "tidy") return `${oneIn(8) ? "\n" : ""}\n${step.repeat(depth)}`;
    return pick(["", " ", "\n", "\n\t", " \n\n  ", `\n${"  ".repeat(depth)}`, `\n${"\t".repeat(depth)}`]);
  }
  const comment = () => `<!-- ${pick(COMMENTS)} ${comments++} -->`;
  const attribute = (name, value) => ` ${name}${layout === "wild" && oneIn(6) ? " = " : "="}${quote}${value}${quote}`;

  function element(depth, tag, attributes, children = "") {
    const above = oneIn(4) ? line(depth) + comment() : "";
    const after = oneIn(6) ? ` ${comment()}` : "";
    const last = children && oneIn(8) ? line(depth + 1) + comment() : "";
    const oddity =
      layout === "wild" && children && oneIn(8) ? pick(["<![CDATA[ <x> ]]>", "<?pi x?>", "stray 'text"]) : "";
    const rest = children || oneIn(8) ? `>${oddity}${children}${last}${line(depth)}</${tag}>` : emptyEnd;
    return `${above}${line(depth)}<${tag}${attributes}${rest}${after}`;
  }

  function node(depth) {
    const count = depth === 2 ? 3 : depth > 4 || oneIn(2) ? 0 : 1 + below(3);
    const children = Array.from({ length: count }, () => node(depth + 1)).join("");
    const type = pick(count > 0 ? ["Sequence", "Fallback", "Parallel", "Inverter"] : ["Drive", "Wait", "SubTree"]);
    const hasId = type === "SubTree" || (hasIds && count === 0);
    let attributes = hasId ? attribute("ID", type === "SubTree" ? "Other" : type) : "";
    for (const name of ["name", "goal", "_skipIf", "x-y"]) {
      if (oneIn(4))
        attributes +=
          (layout !== "flat" && oneIn(4) ? `\n${step.repeat(depth + 1)}` : "") + attribute(name, pick(VALUES));
    }
    return element(depth, hasId && type !== "SubTree" ? "Action" : type, attributes, children);
  }

  const trees = ["Main", "Other"].slice(below(2)).map((id) => element(1, "BehaviorTree", attribute("ID", id), node(2)));
  const port = element(3, "input_port", attribute("name", "goal"));
  const models = oneIn(2) ? element(1, "TreeNodesModel", "", element(2, "Action", attribute("ID", "Drive"), port)) : "";
  const root = element(0, "root", attribute("BTCPP_format", pick([3, 4])), trees.join("") + models);
  const text = `<?xml version="1.0"?>${root}${pick(["", "\n"])}`.replaceAll("\n", pick(["\n", "\n", "\r\n", "\r"]));
  return { text, step: layout === "tidy" ? step : undefined };
}
