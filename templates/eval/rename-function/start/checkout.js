import { calcShipping } from "./pricing.js";

export function total(order) {
  return order.cents + calcShipping(order.parcel);
}
