import { isInteger, parse, stringify } from "lossless-json";

/** An integer that a number cannot hold exactly is a bigint. */
export type Json = null | boolean | number | bigint | string | Json[] | { [key: string]: Json };

function parseNumber(digits: string): number | bigint {
  const number = Number(digits);
  return isInteger(digits) && !Number.isSafeInteger(number) ? BigInt(digits) : number;
}

export function parseJson(text: string): Json {
  // The browser's parser is many times faster, and exact up to 15 digits.
  return (/\d{16}/.test(text) ? parse(text, null, parseNumber) : JSON.parse(text)) as Json;
}

export function stringifyJson(value: unknown, indent?: number): string {
  return stringify(value, null, indent) ?? "null";
}
