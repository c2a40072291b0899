const DAY = 86_400_000;
const wholeNumbers = new Intl.NumberFormat("en");

export const numeral = (count) => wholeNumbers.format(count);
export const counted = (count, noun) => `${numeral(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
export const finePercent = (share) => `${(100 * share).toFixed(1)}%`;
export const clipped = (text, most) => (text.length > most ? `${text.slice(0, most - 1).trimEnd()}…` : text);
export const orBlank = (value) => value || "(blank)";
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const greatest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export const isoDate = (day) => new Date(day * DAY).toISOString().slice(0, 10);
export const dayOf = (iso) => Date.parse(iso) / DAY;

/** What to call the period of some unit that starts on a day since 1970. */
export function periodName(day, unit = "day") {
  const date = new Date(day * DAY);
  const [year, month] = [date.getUTCFullYear(), date.toUTCString().slice(8, 11)];
  if (unit === "year") return `${year}`;
  if (unit === "quarter") return `Q${date.getUTCMonth() / 3 + 1} ${year}`;
  return unit === "month" ? `${month} ${year}` : `${date.getUTCDate()} ${month} ${year}`;
}
