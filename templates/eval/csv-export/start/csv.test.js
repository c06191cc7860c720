import { expect, test } from "bun:test";
import { toCsv } from "./csv.js";

test("writes a header and rows", () => {
  expect(toCsv(["name", "orders"], [{ name: "Ada", orders: 2 }])).toBe("name,orders\nAda,2\n");
});
