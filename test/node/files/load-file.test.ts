import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { loadFile } from "tickwood/node";
import { afterEach, describe, expect, test, vi } from "vitest";
import { folderWith } from "../../support/cli.ts";
import { errorsOf, outline } from "../../support/load-errors.ts";

const file = (...parts) => `<root BTCPP_format="4">\n${parts.join("\n")}\n</root>`;
const tree = (id, body) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
const include = (path, more = "") => `<include path="${path}"${more}/>`;
const MAIN = tree("Main", '<SubTree ID="Sub"/>');
const sub = (name) => tree("Sub", `<AlwaysSuccess name="${name}"/>`);

/** Loads a/main.xml of a new folder. Paths in the options are within that folder. */
function load(files, { with: others = [], packagePaths = [] } = {}) {
  const folder = folderWith(files);
  const within = (paths) => paths.map((path) => join(folder, path));
  return loadFile(join(folder, "a/main.xml"), { with: within(others), packagePaths: within(packagePaths) });
}
const lastName = ({ nodes }) => nodes.at(-1).name;

afterEach(() => vi.unstubAllEnvs());

describe("an include", () => {
  test("into its own package's install folder is found in the sources before a build", () => {
    const files = (name) => ({
      "package.xml": `<package><name>${name}</name></package>`,
      "a/main.xml": file(include("install/bot/share/bot/trees/sub.xml"), MAIN),
      "trees/sub.xml": file(sub("source")),
    });
    expect(lastName(load(files("bot")))).toBe("source");
    expect(() => load(files("other"))).toThrow("Cannot read");
  });

  test("is relative to its own file, and may be reached twice", () => {
    const files = {
      "a/main.xml": file(include("lib\\one.xml"), include("./lib/two.xml"), MAIN),
      "a/lib/one.xml": file(include("two.xml")),
      "a/lib/two.xml": file(sub("two")),
    };
    expect(lastName(load(files))).toBe("two");
  });

  test("that is missing is named, along with the other problems", () => {
    const errors = errorsOf(() => load({ "a/main.xml": file(include("gone.xml"), MAIN) }));
    expect(errors).toMatchObject([
      { code: "missing-include", line: 2, message: expect.stringContaining("gone.xml: no such file") },
      { code: "missing-subtree", line: 3 },
    ]);
  });

  test("has its problems reported in its own file", () => {
    const files = { "a/main.xml": file(include("b.xml"), MAIN), "a/b.xml": file("", tree("Sub", "<Nope/>")) };
    expect(errorsOf(() => load(files))).toMatchObject([
      { file: expect.stringMatching(/b\.xml$/), line: 3, column: 24 },
    ]);
  });

  test("that leads back to its includer shows the cycle", () => {
    const files = { "a/main.xml": file(include("b.xml"), MAIN), "a/b.xml": file(include("main.xml"), sub("b")) };
    const [error] = errorsOf(() => load(files));
    expect(error).toMatchObject({
      code: "recursive-include",
      message: expect.stringMatching(/main.xml → .*b.xml → .*main.xml/),
    });
  });

  test("that does not show its format has its includer's", () => {
    const unclear = `<root>${tree("Sub", '<SubTree ID="Leaf" a="b"/>')}${tree("Leaf", "<AlwaysSuccess/>")}</root>`;
    const passed = (main) => outline(load({ "a/main.xml": main, "a/b.xml": unclear }))[1];
    expect(passed(file(include("b.xml"), MAIN))).toBe("1:Leaf a=b");
    expect(passed(file(include("b.xml"), MAIN).replace('"4"', '"3"'))).toBe("1:Leaf a={b}");
  });

  test("of a ROS package is found by a package path, or else by AMENT_PREFIX_PATH", () => {
    const files = {
      "a/main.xml": file(include("bt/b.xml", ' ros_pkg="pkg"'), MAIN),
      "src/pkg/bt/b.xml": file(sub("source")),
    };
    expect(errorsOf(() => load(files))[0].message).toMatch(/"pkg".*--package-path/);
    vi.stubEnv("AMENT_PREFIX_PATH", folderWith({ "share/pkg/bt/b.xml": file(sub("installed")) }));
    expect(lastName(load(files))).toBe("installed");
    expect(lastName(load(files, { packagePaths: ["src"] }))).toBe("source");
  });
});

test("a project runs the tree of its files that no other runs", () => {
  const folder = folderWith({
    "p.btproj": file(include("sub.xml"), include("main.xml"), "<TreeNodesModel/>"),
    "main.xml": file(MAIN),
    "sub.xml": file(sub("s")),
  });
  expect(loadFile(pathToFileURL(join(folder, "p.btproj"))).id).toBe("Main");
});

describe("of several trees with one ID", () => {
  const spread = { "far.xml": file(sub("far")), "b/c/farther.xml": file(sub("farther")), "a/main.xml": file(MAIN) };
  const near = { ...spread, "a/near.xml": file(sub("near")) };
  const everywhere = { with: ["."] };

  test("the file's own wins, then an included one, then the nearest folder's", () => {
    expect(lastName(load({ ...near, "a/main.xml": file(include("near.xml"), MAIN, sub("own")) }, everywhere))).toBe(
      "own",
    );
    expect(lastName(load({ ...near, "a/main.xml": file(include("../far.xml"), MAIN) }, everywhere))).toBe("far");
    expect(lastName(load(near, everywhere))).toBe("near");
    expect(lastName(load(spread, everywhere))).toBe("far");
  });

  test("a tie is an error that names both, if the ID is used", () => {
    const tied = { ...near, "a/twin.xml": file(sub("twin")) };
    expect(errorsOf(() => load(tied, everywhere))).toMatchObject([
      { code: "duplicate-tree", message: expect.stringMatching(/near.xml:2:1 and at .*twin.xml:2:1/) },
    ]);
    expect(load({ ...tied, "a/main.xml": file(tree("Main", "<AlwaysSuccess/>")) }, everywhere).id).toBe("Main");
  });

  test("the defaults of a loser do not reach the winner", () => {
    const model = '<TreeNodesModel><SubTree ID="Sub"><input_port name="n" default="x"/></SubTree></TreeNodesModel>';
    const files = { "a/main.xml": file(MAIN, tree("Sub", '<Sleep msec="{n}"/>')), "far.xml": file(sub("far"), model) };
    expect(load(files, everywhere).description.models).toEqual([]);
  });
});

describe("a folder of trees", () => {
  test("may hold other XML, and a broken tree file in it is a warning", () => {
    const files = {
      "a/main.xml": file(MAIN),
      "a/sub.xml": file(sub("s")),
      "package.xml": "<package",
      "bad.xml": file("<BehaviorTree>"),
    };
    expect(load(files, { with: ["."] }).warnings).toMatchObject([
      { code: "bad-xml", file: expect.stringMatching(/bad.xml$/) },
    ]);
  });

  test("may hold links to its own files and folders", () => {
    const folder = folderWith({ "main.xml": file(MAIN), "sub.xml": file(sub("s")) });
    symlinkSync(folder, join(folder, "loop"));
    symlinkSync(join(folder, "sub.xml"), join(folder, "link.xml"));
    expect(lastName(loadFile(join(folder, "main.xml"), { with: [folder] }))).toBe("s");
  });
});

test.each([
  ["UTF-16", Buffer.from(`\uFEFF${file(sub("é"))}`, "utf16le")],
  ["UTF-16", Buffer.from(file(sub("e")), "utf16le").swap16()],
  ["ISO-8859-1", Buffer.from(`<?xml version="1.0" encoding="ISO-8859-1"?>${file(sub("é"))}`, "latin1")],
  ["Windows-1252", Buffer.from(file(sub("é")), "latin1")],
])("a file in %s is refused by that name", (name, bytes) => {
  expect(errorsOf(() => load({ "a/main.xml": bytes }))).toMatchObject([
    { code: "bad-encoding", message: expect.stringContaining(name) },
  ]);
});

test("a missing file and a folder are LoadErrors", () => {
  expect(errorsOf(() => load({}))[0].message).toMatch(/Cannot read .*main.xml: no such file/);
  expect(errorsOf(() => load({ "a/main.xml/b": "" }))[0].message).toMatch(/it is a folder/);
});
