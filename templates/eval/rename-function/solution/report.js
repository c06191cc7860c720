import { shippingCents } from "./pricing.js";

export function reportRow(parcel) {
  return { Shipping: shippingCents(parcel) };
}
