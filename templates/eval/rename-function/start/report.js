import * as pricing from "./pricing.js";

const FORMULAS = { ...pricing };
const COLUMNS = ["Shipping"];

export function reportRow(parcel) {
  return Object.fromEntries(COLUMNS.map((column) => [column, FORMULAS[`calc${column}`](parcel)]));
}
