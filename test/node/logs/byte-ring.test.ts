import fc from "fast-check";
import { expect, test } from "vitest";
import { createRing, RingReader, RingWriter } from "../../../src/node/logs/byte-ring.ts";

test("bytes come out as they went in, however writes and reads alternate", () => {
  const steps = fc.array(fc.record({ write: fc.nat(200_000), read: fc.nat(200_000) }), {
    minLength: 60,
    maxLength: 80,
  });
  const property = fc.property(steps, (plan) => {
    const memory = createRing(0);
    const [writer, reader] = [new RingWriter(memory), new RingReader(memory)];
    let [sent, received] = ["", ""];
    function take(most) {
      let left = most;
      reader.drain((bytes) => {
        if (left === 0) throw new Error("full");
        const piece = bytes.subarray(0, left);
        received += piece.toString();
        left -= piece.length;
        return piece.length;
      });
    }
    for (const [index, { write, read }] of plan.entries()) {
      const record = `${index}-`.repeat(write / 3);
      const length = writer.hasRoom() ? writer.putText(writer.offset, record) : -1;
      if (length >= 0) {
        writer.commitTo(writer.offset + length);
        sent += record;
      }
      if (reader.backlog > read) expect(() => take(read)).toThrow("full");
      else take(read);
    }
    take(Infinity);
    return received === sent;
  });
  fc.assert(property, { seed: 5, numRuns: 10 });
});
