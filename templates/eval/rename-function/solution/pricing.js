const RATES = { standard: 490, express: 1290 };

export function shippingCents(parcel) {
  return RATES[parcel.service] + Math.ceil(parcel.kilograms) * 50;
}
