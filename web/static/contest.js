// A contest's page. An invitation to a private contest has its code after the `#`, which no server sees.

import { closest } from "./dom.js";
import "./live.js";

const contestCode = /^#([\w-]+)$/.exec(location.hash)?.[1];

addEventListener("click", (event) => {
  const enter = closest(event, "#enter");
  if (enter instanceof HTMLAnchorElement && contestCode && !enter.href.endsWith(contestCode)) {
    enter.href += `,${contestCode}`;
  }
});
