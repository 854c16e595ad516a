import { gate } from "rulegate/vitest";

await gate({ scenarios: ["pathogen", "2048"] });

// Never run: it lets `vitest --changed` see that the gate depends on the rules.
void (() => import("../rulegate.config.js"));
