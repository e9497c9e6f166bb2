// JSON as rosbridge reads and writes it, and its complaints about fields.

const BARE = /"@bare:([^"]+)"/g;

/** Bytes become base64, an int64 keeps its digits, and NaN is `null` except in a covariance, where it is not JSON. */
export function dumps(frame) {
  const text = JSON.stringify(frame, (name, value) => {
    if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
    if (name === "covariance") return value.map((each) => (Number.isFinite(each) ? each : `@bare:${each}`));
    return typeof value === "bigint" ? `@bare:${value}` : value;
  });
  return text.replace(BARE, "$1");
}

export function loads(text) {
  const quoted = text.replace(/(?<=[:,[] ?)(NaN|-?Infinity|-?\d{16,})(?=[,\]}])/g, '"@bare:$1"');
  if (quoted === text) return JSON.parse(text);
  return JSON.parse(quoted, (_, value) => {
    const word = typeof value === "string" && value.startsWith("@bare:") ? value.slice(6) : undefined;
    return word === undefined ? value : /\d/.test(word) ? BigInt(word) : Number(word);
  });
}

function pythonClass(value) {
  if (typeof value === "number" || typeof value === "bigint") return Number.isInteger(Number(value)) ? "int" : "float";
  return value === null
    ? "NoneType"
    : Array.isArray(value)
      ? "list"
      : ({ string: "str", boolean: "bool" }[typeof value] ?? "dict");
}

const FITS = {
  int32: ["int"],
  int64: ["int"],
  double: ["int", "float"],
  string: ["str"],
  bool: ["bool"],
  list: ["list"],
};

const XYZ = { x: "double", y: "double", z: "double" };
const TIME = { sec: "int32", nanosec: "int64" };
/** The messages that others are made of. */
const PARTS = {
  Time: TIME,
  Duration: TIME,
  Header: { stamp: "Time", frame_id: "string" },
  Point: XYZ,
  Quaternion: { ...XYZ, w: "double" },
  Pose: { position: "Point", orientation: "Quaternion" },
  PoseStamped: { header: "Header", pose: "Pose" },
  Path: { header: "Header", poses: "PoseStamped[]" },
  Goals: { header: "Header", goals: "PoseStamped[]" },
};

/** What is wrong with `args` as a message with these `fields`, if anything. Fields that are left out do no harm. */
export function complaintAbout(args, type, suffix, fields) {
  const name = `${type?.replace(/\/\w+\//, "/")}${suffix}`;
  for (const [field, value] of Object.entries(fields === undefined ? {} : args)) {
    const wanted = fields[field];
    if (wanted === undefined) return `Message type ${name} does not have a field ${field}`;
    const [part, isList] = [wanted.replace("[]", ""), wanted.endsWith("[]")];
    if (!(FITS[isList ? "list" : wanted] ?? ["dict"]).includes(pythonClass(value))) {
      return `${name} message requires a ${wanted} for field ${field}, but got a <class '${pythonClass(value)}'>`;
    }
    for (const each of part in PARTS ? [value].flat() : []) {
      const complaint = complaintAbout(each, part, "", PARTS[part]);
      if (complaint !== undefined) return complaint;
    }
    if (wanted === "int32" && (value | 0) !== value) {
      return `The '${field}' field must be an integer in [-2147483648, 2147483647]`;
    }
  }
  return undefined;
}
