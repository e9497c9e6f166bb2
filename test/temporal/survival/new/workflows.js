import { missionWith } from "../mission.js";

export const mission = missionWith(["Reserve", "Charge", "Insure", "Ship"]);
