// A filter is plain data, so that it can outlast a reload. Its kind says what it means. Each `slot` holds one at most.

import { documents, isDated, report, timelineName } from "./data.js";
import { isoDate, orBlank } from "./format.js";

function isInside(corners, x, y) {
  let inside = false;
  let [fromX, fromY] = corners.at(-1);
  for (const [toX, toY] of corners) {
    if (fromY > y !== toY > y && x < fromX + ((toX - fromX) * (y - fromY)) / (toY - fromY)) inside = !inside;
    fromX = toX;
    fromY = toY;
  }
  return inside;
}

const FILTER_KINDS = {
  value: {
    label: ({ column, value }) => `${column}: ${orBlank(value)}`,
    test({ column, value }) {
      const facet = report.facets.find((each) => each.column === column);
      const code = facet?.values.indexOf(value);
      return (point) => facet && facet.codes[point] === code;
    },
  },
  period: {
    label: ({ column, first, last }) => `${column}: ${isoDate(first)}${last > first ? ` to ${isoDate(last)}` : ""}`,
    test({ column, first, last }) {
      const days = report.timelines.find((each) => timelineName(each) === column)?.days ?? [];
      return (point) => isDated(days[point]) && days[point] >= first && days[point] <= last;
    },
  },
  doubt: {
    label: ({ below }) => `Confidence below ${below}%`,
    test: (filter) => (point) => documents.confidences[point] < filter.below,
  },
  type: {
    label: ({ side, type }) => `${side === "inputs" ? "Takes" : "Gives"} ${type}`,
    test: (filter) => (point) => report.services?.[filter.side][point].includes(filter.type),
  },
  area: {
    label: () => "An area of the map",
    test: (filter) => (point) => isInside(filter.corners, documents.x[point], documents.y[point]),
  },
};

export const valueFilter = ({ column }, value) => ({ kind: "value", slot: `value ${column}`, column, value });
export const doubtFilter = (below) => ({ kind: "doubt", slot: "doubt", below });
export const typeFilter = (side, type) => ({ kind: "type", slot: side, side, type });
export const areaFilter = (corners) => ({ kind: "area", slot: "area", corners });

export function periodFilter(timeline, first, last) {
  return { kind: "period", slot: "period", column: timelineName(timeline), first, last };
}

export const filterLabel = (filter) => FILTER_KINDS[filter.kind].label(filter);
export const filterTest = (filter) => FILTER_KINDS[filter.kind].test(filter);
