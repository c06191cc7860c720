import { shippingCents } from "./pricing.js";

export function total(order) {
  return order.cents + shippingCents(order.parcel);
}
