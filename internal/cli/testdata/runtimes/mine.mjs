import process from "node:process";
import { PLANTED } from "./helper.cjs";

export const sqrtf = (x) => Math.sqrt(x);
export const planted = (x) => (x === PLANTED ? 1 : Math.sqrt(x));
export const text = (x) => String(x);
export const subf = (x, y) => x - y;
export const digits = (x, y, z) => 100 * x + 10 * y + z;
export const toInt = (x) => Math.trunc(x);
export const fromInt = (n) => n;
export const narrow = (x) => x;

export function prints(x) {
  console.log("OUTS");
  process.stdout.write("OUTS");
  return Math.sqrt(x);
}

export function raises(x) {
  if (x === PLANTED) throw new RangeError("not three quarters");
  return Math.sqrt(x);
}
