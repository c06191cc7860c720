import { expect, test } from "bun:test";
import { total } from "./checkout.js";
import * as pricing from "./pricing.js";
import { reportRow } from "./report.js";

const parcel = { service: "express", kilograms: 2 };

test("only the new name is left", () => {
  expect(Object.keys(pricing)).toEqual(["shippingCents"]);
});

test("every caller still works", () => {
  expect(total({ cents: 10, parcel })).toBe(1400);
  expect(reportRow(parcel)).toEqual({ Shipping: 1390 });
});
