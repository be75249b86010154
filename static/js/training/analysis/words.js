// The shared messages, together with those of the analysis board.

import { byId } from "../../elements.js";
import * as shared from "../../words.js";

export const fill = shared.fill;
export const setText = shared.setText;
export const words = {
  ...shared.words,
  ...JSON.parse(byId("own-words").textContent),
};
